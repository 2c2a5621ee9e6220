#include "compare/report/report.h"

#include "formats/format.h"

#include <sys/stat.h>

// Past this a browser is slow to open the page, and the file is linked instead.
enum { MAX_EMBEDDED_BYTES = 48 << 20 };

static const char STYLE[] =
    "body{font:16px/1.55 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:68rem;"
    "margin:2rem auto;padding:0 1.2rem;overflow-wrap:break-word}"
    "h2{margin-top:2.6rem;border-bottom:1px solid #ddd}p{max-width:48rem}"
    "figure{margin:1.5rem "
    "0;overflow-x:auto}figcaption{color:#555;font-size:.88rem;margin-top:.4rem}"
    "figure.chart{display:inline-block;vertical-align:top;width:33rem;max-width:100%;"
    "margin:.8rem .8rem .8rem 0}.chart img{width:100%}"
    "img,video{max-width:100%;display:block}video{max-height:85vh}a{color:#0072b2}"
    "pre{background:#f4f4f4;padding:.7rem;white-space:pre-wrap}"
    "table{border-collapse:collapse;font-size:.92rem;border-block:2px solid #333}"
    "th,td{padding:.25rem .8rem;text-align:left}th{border-bottom:1px solid #333;"
    "vertical-align:bottom}.number{text-align:right;font-variant-numeric:tabular-nums}";

static bool is_open(const Report *report) { return report->json.stream && !report->error->status; }

void report_write_head(FILE *stream, const char *title) {
  fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<meta name=\"generator\" content=\"" SOFTWARE_MARK "\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>",
        stream);
  write_text(stream, AS_HTML, title);
  fprintf(stream, "</title>\n<style>%s</style>\n<h1>", STYLE);
  write_text(stream, AS_HTML, title);
  fputs("</h1>\n", stream);
}

bool report_open(Report *report, const ReportPlace *place, const char *title, Error *error) {
  *report = (Report){.prefix = "", .error = error};
  if (!folder_open(&report->folder, place->folder, place->force, error) ||
      !report_draft(report, "report.html", &report->html) ||
      !report_draft(report, "report.md", &report->markdown) ||
      !report_draft(report, "measures.json", &report->json))
    return false;
  report_write_head(report->html.stream, title);
  fputs("<p>This command reproduces it:</p>\n<pre id=\"command\">", report->html.stream);
  write_text(report->html.stream, AS_HTML, place->command);
  fputs("</pre>\n", report->html.stream);
  fputs("# ", report->markdown.stream);
  write_text(report->markdown.stream, AS_MARKDOWN, title);
  g_auto(GStrv) lines = g_strsplit_set(place->command, "\r\n", -1);
  g_autofree char *indented = g_strjoinv("\n    ", lines);
  fprintf(report->markdown.stream, "\n\n    %s\n", indented);
  fputs("{\"software\": \"" SOFTWARE_MARK "\",\n\"command\": ", report->json.stream);
  write_text(report->json.stream, AS_JSON, place->command);
  return true;
}

bool report_close(Report *report) {
  if (!report->error) return false;
  if (is_open(report)) {
    fputs("</html>\n", report->html.stream);
    fputs("}\n", report->json.stream);
  }
  draft_finish(&report->html, report->error);
  draft_finish(&report->markdown, report->error);
  draft_finish(&report->json, report->error);
  return folder_close(&report->folder, report->error);
}

// From `charts/time.svg` to `charts/PREFIXtime.svg`.
static char *prefixed(const Report *report, const char *name) {
  return g_strdup_printf("%.*s%s%s", (int)(path_name(name) - name), name, report->prefix,
                         path_name(name));
}

bool report_check(Report *report, const char *name) {
  g_autofree char *path = prefixed(report, name);
  return folder_check(&report->folder, path, report->error);
}

bool report_draft(Report *report, const char *name, Draft *draft) {
  g_autofree char *path = prefixed(report, name);
  return folder_draft(&report->folder, path, draft, report->error);
}

void report_write_address(Report *report, FILE *stream, const char *name, const char *media_type) {
  g_autofree char *path = prefixed(report, name);
  FILE *file = folder_read(&report->folder, path, report->error);
  if (!file) return;
  struct stat status;
  if (fstat(fileno(file), &status) != 0 || status.st_size > MAX_EMBEDDED_BYTES) {
    fputs(path, stream);
  } else {
    fprintf(stream, "data:%s;base64,", media_type);
    unsigned char block[3 << 13]; // whole groups of three, so that the blocks' codes join up
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;) {
      g_autofree char *code = g_base64_encode(block, count);
      fputs(code, stream);
    }
  }
  fclose(file);
}

static void write_block(Report *report, const char *tag, const char *lead, const char *text) {
  if (!is_open(report)) return;
  fprintf(report->html.stream, "<%s>", tag);
  write_text(report->html.stream, AS_HTML, text);
  fprintf(report->html.stream, "</%s>\n", tag);
  fprintf(report->markdown.stream, "\n%s", lead);
  write_text(report->markdown.stream, AS_MARKDOWN, text);
  fputc('\n', report->markdown.stream);
}

void report_heading(Report *report, const char *text) { write_block(report, "h2", "## ", text); }

void report_text(Report *report, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_autofree char *text = g_strdup_vprintf(format, values);
  va_end(values);
  write_block(report, "p", "", text);
}

// Links `stem` with each of the extensions, which end in NULL.
static void end_figure(Report *report, const char *caption, const char *stem,
                       const char *const *extensions) {
  g_autofree char *path = prefixed(report, stem);
  FILE *html = report->html.stream;
  fputs("<figcaption>", html);
  write_text(html, AS_HTML, caption);
  for (; *extensions; extensions++)
    fprintf(html, " <a href=\"%s%s\">%s</a>", path, *extensions,
            **extensions ? *extensions + 1 : path);
  fputs("</figcaption></figure>\n", html);
  fputc('\n', report->markdown.stream);
  write_text(report->markdown.stream, AS_MARKDOWN, caption);
  fputc('\n', report->markdown.stream);
}

static void save_table(Report *report, const Table *table, Notation notation, const char *stem,
                       const char *extension) {
  g_autofree char *name = g_strconcat(stem, extension, NULL);
  Draft draft;
  if (!report_draft(report, name, &draft)) return;
  table_write(table, notation, draft.stream);
  draft_finish(&draft, report->error);
}

static void save_data(Report *report, const Table *table, const char *stem) {
  g_autofree char *key = prefixed(report, stem);
  fprintf(report->json.stream, ",\n\"%s\": ", key);
  table_write(table, AS_JSON, report->json.stream);
  save_table(report, table, AS_CSV, stem, ".csv");
}

void report_data(Report *report, Table *table) {
  if (is_open(report)) save_data(report, table, table->name);
  table_clear(table);
}

void report_table(Report *report, Table *table) {
  if (is_open(report)) {
    g_autofree char *stem = g_strconcat("tables/", table->name, NULL),
                    *label = prefixed(report, table->name);
    Table labelled = *table;
    labelled.name = label;
    save_data(report, table, stem);
    save_table(report, table, AS_MARKDOWN, stem, ".md");
    save_table(report, &labelled, AS_LATEX, stem, ".tex");
    fputs("<figure>", report->html.stream);
    table_write(table, AS_HTML, report->html.stream);
    fputc('\n', report->markdown.stream);
    table_write(table, AS_MARKDOWN, report->markdown.stream);
    end_figure(report, table->caption, stem, (const char *[]){".csv", ".md", ".tex", NULL});
  }
  table_clear(table);
}

static void show_picture(Report *report, const char *kind, const char *name, const char *media_type,
                         const char *description) {
  g_autofree char *path = prefixed(report, name);
  fprintf(report->html.stream, "<figure class=\"%s\"><img alt=\"", kind);
  write_text(report->html.stream, AS_HTML, description);
  fputs("\" src=\"", report->html.stream);
  report_write_address(report, report->html.stream, name, media_type);
  fputs("\">", report->html.stream);
  fputs("\n![", report->markdown.stream);
  write_text(report->markdown.stream, AS_MARKDOWN, description);
  fprintf(report->markdown.stream, "](%s)\n", path);
}

void report_chart(Report *report, Chart *chart) {
  static const char *const extensions[] = {[PAGE_SVG] = ".svg", [PAGE_PDF] = ".pdf", ".csv", NULL};
  g_autofree char *stem = g_strconcat("charts/", chart->name, NULL),
                  *shown = g_strconcat(stem, extensions[PAGE_SVG], NULL);
  for (PageFormat format = PAGE_SVG; format <= PAGE_PDF && is_open(report); format++) {
    g_autofree char *name = g_strconcat(stem, extensions[format], NULL);
    Draft draft;
    if (report_draft(report, name, &draft)) chart_draw(chart, format, draft.stream, report->error);
    draft_finish(&draft, report->error);
  }
  if (is_open(report)) {
    Table points = chart_table(chart);
    save_data(report, &points, stem);
    table_clear(&points);
    show_picture(report, "chart", shown, "image/svg+xml", chart->title);
    end_figure(report, chart->caption, stem, extensions);
  }
  chart_clear(chart);
}

void report_picture(Report *report, const char *name, const Image *image, const char *caption) {
  Draft draft;
  if (!is_open(report) || !report_draft(report, name, &draft)) return;
  format_for(name, report->error)->write(&draft, image, report->error);
  if (!draft_finish(&draft, report->error)) return;
  show_picture(report, "picture", name, "image/png", name);
  end_figure(report, caption, name, (const char *[]){"", NULL});
}

void report_video(Report *report, const char *name, const char *caption) {
  if (!is_open(report)) return;
  g_autofree char *path = prefixed(report, name);
  fputs("<figure><video controls loop muted playsinline src=\"", report->html.stream);
  report_write_address(report, report->html.stream, name, "video/mp4");
  fputs("\"></video>", report->html.stream);
  fprintf(report->markdown.stream, "\n[%s](%s)\n", path, path);
  end_figure(report, caption, name, (const char *[]){"", NULL});
}
