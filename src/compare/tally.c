#include "compare/tally.h"

#include "compare/blind.h"
#include "scene/document.h"

// JSON is YAML, and that reader takes a file however an editor saved it.
static Value *read_document(const char *path, Error *error) {
  Mapping file;
  if (!file_map(path, &file, error)) return NULL;
  Value *document = document_parse(path, true, file.bytes, file.size, error);
  file_unmap(&file);
  return document;
}

static const Value *entry(const Value *document, const char *key, ValueKind kind) {
  const Value *value = document->kind == VALUE_MAP ? document_find(document, key) : NULL;
  return value && value->kind == kind ? value : NULL;
}

static bool read_key(Tally *tally, const char *folder, const char *vote_path, Error *error) {
  g_autofree char *name = g_strdup_printf(BLIND_KEY_NAME, tally->test),
                  *path = g_build_filename(folder, name, NULL);
  if (strchr(name, '/') || !g_file_test(path, G_FILE_TEST_EXISTS))
    return REJECT(error, "%s: this vote is not from a test in %s, which has no %s", vote_path,
                  folder, name);
  Value *key = read_document(path, error);
  const Value *clips = key ? entry(key, "clips", VALUE_MAP) : NULL;
  for (; clips && tally->clip_count < MAX_CLIPS; tally->clip_count++) {
    const Value *label = entry(clips, (char[]){(char)('A' + tally->clip_count), 0}, VALUE_TEXT);
    if (!label) break;
    tally->labels[tally->clip_count] = printable_text(label->text);
  }
  const bool whole = clips && clips->count == tally->clip_count && clips->count > 1;
  document_free(key);
  return whole || REJECT(error, "%s: the key is damaged", path);
}

// As a string of codes, best first.
static bool read_ranking(const Tally *tally, const Value *ranking, char codes[MAX_CLIPS + 1],
                         Error *error) {
  const char last = (char)('A' + tally->clip_count - 1);
  if (ranking->count != tally->clip_count)
    return REJECT_AT(error, ranking->place, "the ranking has %d clips, but the test has %d",
                     ranking->count, tally->clip_count);
  for (const Value *value = ranking->first; value; value = value->next) {
    const char *code = value->kind == VALUE_TEXT ? value->text : "";
    if (strlen(code) != 1 || *code < 'A' || *code > last || strchr(codes, *code))
      return REJECT_AT(error, value->place,
                       "a ranking names each of A to %c once, but has '%.20s' here", last, code);
    codes[strlen(codes)] = *code;
  }
  return true;
}

static bool count_vote(Tally *tally, const Value *vote, const char *folder, const char *path,
                       const Reporter *reporter, Error *error) {
  const Value *test = entry(vote, "test", VALUE_TEXT), *ballot = entry(vote, "ballot", VALUE_TEXT),
              *ranking = entry(vote, "ranking", VALUE_LIST);
  if (!test || !ballot || !ranking)
    return REJECT(error, "%s: not a vote from blind.html, which has a test, a ballot and a ranking",
                  path);
  if (!tally->test) {
    tally->test = g_strdup(test->text);
    tally->ballots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!read_key(tally, folder, path, error)) return false;
  }
  if (strcmp(tally->test, test->text) != 0)
    return REJECT(error, "%s: this vote is from another test than the ones before it", path);
  char codes[MAX_CLIPS + 1] = "";
  if (!read_ranking(tally, ranking, codes, error)) return false;
  const char *earlier = g_hash_table_lookup(tally->ballots, ballot->text);
  if (earlier && !g_str_has_prefix(earlier, codes))
    return REJECT(error, "%s and %s are the same ballot with different rankings; keep one",
                  earlier + tally->clip_count, path);
  if (earlier) {
    report_note(reporter, "%s is a copy of %s, and counts once", path, earlier + tally->clip_count);
    return true;
  }
  g_hash_table_insert(tally->ballots, g_strdup(ballot->text), g_strconcat(codes, path, NULL));
  for (const char *above = codes; *above; above++)
    for (const char *below = above + 1; *below; below++) tally->wins[*above - 'A'][*below - 'A']++;
  tally->voter_count++;
  return true;
}

bool tally_add(Tally *tally, const char *folder, const char *vote_path, const Reporter *reporter,
               Error *error) {
  Value *vote = read_document(vote_path, error);
  const bool ok = vote && count_vote(tally, vote, folder, vote_path, reporter, error);
  document_free(vote);
  return ok;
}

void tally_release(Tally *tally) {
  g_free(tally->test);
  for (int clip = 0; clip < tally->clip_count; clip++) g_free(tally->labels[clip]);
  if (tally->ballots) g_hash_table_unref(tally->ballots);
}

typedef struct {
  double value, low, high;
} Estimate;

// Wilson's 95% interval, which keeps its width with few voters and when they all agree.
static Estimate estimate_share(double share, double voters) {
  const double z = 1.959964, pull = z * z / voters,
               reach = z * sqrt((share * (1 - share) + pull / 4) / voters);
  return (Estimate){share, fmax((share + pull / 2 - reach) / (1 + pull), 0),
                    (share + pull / 2 + reach) / (1 + pull)};
}

// Each voter gives a clip a share of its rivals beaten. No share varies more than a yes or no of
// the same mean does, so Wilson's interval errs on the wide side.
static Estimate mean_rank(const Tally *tally, int clip) {
  const double rivals = tally->clip_count - 1;
  int losses = 0;
  for (int rival = 0; rival < tally->clip_count; rival++) losses += tally->wins[rival][clip];
  const Estimate lost = estimate_share(losses / (rivals * tally->voter_count), tally->voter_count);
  return (Estimate){1 + rivals * lost.value, 1 + rivals * lost.low, 1 + rivals * lost.high};
}

// Clips that tie go by their labels, not by the shuffle.
static void sort_clips(const Tally *tally, int order[MAX_CLIPS]) {
  for (int clip = 0; clip < tally->clip_count; clip++) {
    int place = clip;
    for (; place > 0; place--) {
      const double gap = mean_rank(tally, order[place - 1]).value - mean_rank(tally, clip).value;
      if (gap < 0 || (gap == 0 && strcmp(tally->labels[order[place - 1]], tally->labels[clip]) < 0))
        break;
      order[place] = order[place - 1];
    }
    order[place] = clip;
  }
}

Table tally_ranking(const Tally *tally) {
  static const Column columns[] = {{"rank", "Rank", 0},
                                   {"clip", "Clip", WORDS},
                                   {"mean_rank", "Mean rank", 2},
                                   {"low", "95% from", 2},
                                   {"high", "to", 2},
                                   {"voters", "Voters", 0},
                                   {0}};
  Table table = {"ranking", "By mean rank, where 1 is best, with its 95% confidence interval.",
                 columns, NULL};
  int order[MAX_CLIPS];
  sort_clips(tally, order);
  for (int place = 0, rank = 1; place < tally->clip_count; place++) {
    const Estimate mean = mean_rank(tally, order[place]);
    if (place && mean.value > mean_rank(tally, order[place - 1]).value) rank = place + 1;
    table_number(&table, rank);
    table_words(&table, "%s", tally->labels[order[place]]);
    table_number(&table, mean.value);
    table_number(&table, mean.low);
    table_number(&table, mean.high);
    table_number(&table, tally->voter_count);
  }
  return table;
}

void tally_show(const Tally *tally, Report *report) {
  static const Column columns[] = {{"clip", "Clip", WORDS},
                                   {"rival", "Against", WORDS},
                                   {"preferred_percent", "Preferred by (%)", 0},
                                   {"low", "95% from", 0},
                                   {"high", "to", 0},
                                   {"clear", "Clear", WORDS},
                                   {0}};
  Table ranking = tally_ranking(tally),
        pairs = {"pairs",
                 "Each pair alone. It is clear if the interval leaves out 50%; among many pairs, "
                 "one in twenty can be so by chance.",
                 columns, NULL};
  Chart chart = {"ranking",
                 "Ranking by eye",
                 "Mean ranks, with their 95% confidence intervals.",
                 PLOT_RANGES,
                 .x = {"Mean rank (1 is best)", .from = 1, .to = tally->clip_count},
                 .row_count = tally->clip_count};
  chart_series(&chart, "mean rank", 0, false);
  int order[MAX_CLIPS];
  sort_clips(tally, order);
  for (int place = 0; place < tally->clip_count; place++) {
    const Estimate mean = mean_rank(tally, order[place]);
    chart.rows[place] = tally->labels[order[place]];
    chart_range(&chart, mean.value, place, mean.low, mean.high);
    for (int below = place + 1; below < tally->clip_count; below++) {
      const Estimate won = estimate_share(
          (double)tally->wins[order[place]][order[below]] / tally->voter_count, tally->voter_count);
      table_words(&pairs, "%s", tally->labels[order[place]]);
      table_words(&pairs, "%s", tally->labels[order[below]]);
      table_number(&pairs, 100 * won.value);
      table_number(&pairs, 100 * won.low);
      table_number(&pairs, 100 * won.high);
      table_words(&pairs, "%s", won.low > 0.5 || won.high < 0.5 ? "yes" : "no");
    }
  }
  report_table(report, &ranking);
  report_chart(report, &chart);
  report_table(report, &pairs);
}
