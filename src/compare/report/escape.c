#include "compare/report/escape.h"

#include <glib.h>

static const char *const HTML[128] = {
    ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;"};

static const char *const MARKDOWN[128] = {
    ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['|'] = "\\|",   ['*'] = "\\*", ['_'] = "\\_",
    ['`'] = "\\`",  ['['] = "\\[",  [']'] = "\\]",   ['\\'] = "\\\\", ['~'] = "\\~", ['$'] = "\\$"};

// At the start of a row, [ and * would belong to the \\ before them.
// clang-format off
static const char *const LATEX[128] = {
    ['&'] = "\\&", ['%'] = "\\%", ['_'] = "\\_", ['$'] = "\\$", ['#'] = "\\#", ['{'] = "\\{",
    ['}'] = "\\}", ['['] = "{[}", ['*'] = "{*}", ['`'] = "{`}", ['"'] = "\\texttt{\"}",
    ['<'] = "\\textless{}", ['>'] = "\\textgreater{}", ['|'] = "\\textbar{}",
    ['~'] = "\\textasciitilde{}", ['^'] = "\\textasciicircum{}", ['\\'] = "\\textbackslash{}"};
// clang-format on

static const char *const CSV[128] = {['"'] = "\"\""};
static const char *const JSON[128] = {['"'] = "\\\"", ['\\'] = "\\\\"};

void write_text(FILE *stream, Notation notation, const char *text) {
  static const char *const *const tables[] = {HTML, MARKDOWN, LATEX, CSV, JSON};
  const char *quote = notation == AS_CSV || notation == AS_JSON ? "\"" : "";
  fputs(quote, stream);
  // A spreadsheet would run it as a formula, quoted or not.
  const char first = text[strspn(text, " ")];
  if (notation == AS_CSV && first && strchr("=+-@", first)) fputc('\'', stream);
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    const char *spelling = *at < 128 ? tables[notation][*at] : NULL;
    if (spelling)
      fputs(spelling, stream);
    else if (notation == AS_JSON && *at < ' ')
      fprintf(stream, "\\u%04x", *at);
    else
      fputc(*at, stream);
    if (notation == AS_LATEX && at[0] == '-' && at[1] == '-') fputs("{}", stream); // not a dash
  }
  fputs(quote, stream);
}

char *printable_text(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  for (char *at = valid; *at; at++)
    if (g_ascii_iscntrl(*at)) *at = ' ';
  // LaTeX knows an accented letter, but not a letter followed by its accent, as macOS names files.
  return g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
}
