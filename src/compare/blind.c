#include "compare/blind.h"

// Every voter gets an order of their own, so that no clip gains by its place.
static const char PAGE_END[] =
    "</div>\n<p><button id=\"save\" disabled>Save my vote</button> <span id=\"state\" "
    "role=\"status\"></span></p>\n"
    "<style>#clips{display:grid;gap:1rem;grid-template-columns:repeat(auto-fit,minmax(min(100%,"
    "var(--least)),1fr))}#clips figure{margin:0}#clips "
    "video{width:100%;max-height:70vh;background:#000}"
    "select,button{font:inherit;padding:.3rem .8rem;margin-top:.4rem}</style>\n"
    "<script>\n"
    "const [clips, save, state] = ['clips', 'save', 'state'].map(id => "
    "document.getElementById(id));\n"
    "const cards = [...clips.children];\n"
    "const rank = card => Number(card.querySelector('select').value);\n"
    "const random = () => crypto.getRandomValues(new Uint32Array(1))[0];\n"
    "function shuffle() {\n"
    "  const drawn = cards.map(card => [random(), card]).sort((a, b) => a[0] - b[0]);\n"
    "  for (const [, card] of drawn) {\n"
    "    clips.append(card);\n"
    "    card.querySelector('select').value = '';\n"
    "    const video = card.querySelector('video');\n"
    "    video.currentTime = 0;\n"
    "    video.play().catch(() => { video.controls = true; });\n"
    "  }\n"
    "  save.disabled = true;\n"
    "}\n"
    "clips.onchange = () => {\n"
    "  const ranks = cards.map(rank).filter(Boolean);\n"
    "  save.disabled = new Set(ranks).size < cards.length;\n"
    "  state.textContent = new Set(ranks).size < ranks.length ? 'Two clips have the same rank.' : "
    "'';\n"
    "};\n"
    "save.onclick = () => {\n"
    "  const ballot = random().toString(36) + random().toString(36);\n"
    "  const ranking = [...cards].sort((a, b) => rank(a) - rank(b)).map(card => "
    "card.dataset.code);\n"
    "  const text = JSON.stringify({test: clips.dataset.test, ballot, ranking}, null, 1) + '\\n';\n"
    "  const link = document.createElement('a');\n"
    "  link.href = URL.createObjectURL(new Blob([text], {type: 'application/json'}));\n"
    "  link.download = `vote-${ballot}.json`;\n"
    "  link.click();\n"
    "  shuffle();\n"
    "  state.textContent = `Saved as ${link.download}. The page is ready for the next person.`;\n"
    "};\n"
    "shuffle();\n"
    "</script>\n</html>\n";

bool blind_open(Blind *blind, const Lineup *lineup, Report *report) {
  blind->lineup = lineup;
  snprintf(blind->test, sizeof blind->test, "%08x%08x", g_random_int(), g_random_int());
  for (int count = 0; count < lineup->count; count++) {
    const int place = g_random_int_range(0, count + 1);
    blind->clips[count] = blind->clips[place];
    blind->clips[place] = count;
  }
  for (int code = 0; code < lineup->count; code++) {
    g_autofree char *name = g_strdup_printf("blind/%c.mp4", 'A' + code);
    if (!movie_open(&blind->movies[code], report, name, lineup->size_px,
                    lineup_items_per_s(lineup)))
      return false;
  }
  return report_check(report, "blind.html");
}

bool blind_add(Blind *blind, const Image *const *panels, Error *error) {
  for (int code = 0; code < blind->lineup->count; code++)
    if (!movie_add(&blind->movies[code], panels[blind->clips[code]], error)) return false;
  return true;
}

static void write_page(const Blind *blind, Report *report, FILE *page) {
  const Lineup *lineup = blind->lineup;
  report_write_head(page, "Which looks most real?");
  fprintf(page,
          "<p>Watch all the clips. Give rank 1 to the one that looks most real, and a different "
          "rank to each of the others. Then save your vote, and pass the file on.</p>\n"
          "<div id=\"clips\" data-test=\"%s\" style=\"--least:%drem\">\n",
          blind->test, lineup->size_px[0] > lineup->size_px[1] ? 26 : 14);
  for (int code = 0; code < lineup->count; code++) {
    fprintf(page, "<figure data-code=\"%c\"><video loop muted playsinline src=\"", 'A' + code);
    report_write_address(report, page, blind->movies[code].name, "video/mp4");
    fputs("\"></video><label>Rank <select><option></option>", page);
    for (int rank = 1; rank <= lineup->count; rank++) fprintf(page, "<option>%d</option>", rank);
    fputs("</select></label></figure>\n", page);
  }
  fputs(PAGE_END, page);
}

static void write_key(const Blind *blind, FILE *key) {
  fprintf(key, "{\"software\": \"" SOFTWARE_MARK "\", \"test\": \"%s\", \"clips\": {", blind->test);
  for (int code = 0; code < blind->lineup->count; code++) {
    fprintf(key, "%s\n  \"%c\": ", code ? "," : "", 'A' + code);
    write_text(key, AS_JSON, lineup_label(blind->lineup, blind->clips[code]));
  }
  fputs("}}\n", key);
}

void blind_close(Blind *blind, Report *report) {
  if (!blind->lineup) return;
  for (int code = 0; code < blind->lineup->count; code++)
    movie_close(&blind->movies[code], report->error);
  Draft draft;
  if (report_draft(report, "blind.html", &draft)) write_page(blind, report, draft.stream);
  draft_finish(&draft, report->error);
  g_autofree char *name = g_strdup_printf(BLIND_KEY_NAME, blind->test);
  if (folder_draft_lasting(&report->folder, name, &draft, report->error))
    write_key(blind, draft.stream);
  draft_finish(&draft, report->error);
  report_text(report,
              "To rank these by eye, give people %sblind.html, and neither this report nor %s. "
              "Then run brazier tally on this folder and the files that they save.",
              report->prefix, name);
}
