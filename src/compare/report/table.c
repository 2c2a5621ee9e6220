#include "compare/report/table.h"

#include <math.h>

typedef struct {
  char *words;
  double number;
} Cell;

static void add_cell(Table *table, Cell cell) {
  if (!table->cells) table->cells = g_array_new(false, false, sizeof cell);
  g_array_append_val(table->cells, cell);
}

void table_words(Table *table, const char *format, ...) {
  va_list values;
  va_start(values, format);
  add_cell(table, (Cell){g_strdup_vprintf(format, values), NAN});
  va_end(values);
}

void table_number(Table *table, double number) { add_cell(table, (Cell){NULL, number}); }

static int cell_count(const Table *table) { return table->cells ? (int)table->cells->len : 0; }

void table_clear(Table *table) {
  for (int index = 0; index < cell_count(table); index++)
    g_free(g_array_index(table->cells, Cell, index).words);
  if (table->cells) g_array_unref(table->cells);
  table->cells = NULL;
}

static int column_count(const Table *table) {
  int count = 1;
  while (table->columns[count].key) count++;
  return count;
}

static bool for_programs(Notation notation) { return notation == AS_CSV || notation == AS_JSON; }

static bool is_shown(const Table *table, int column, Notation notation) {
  if (for_programs(notation) || column == 0) return true;
  for (int index = column; index < cell_count(table); index += column_count(table)) {
    const Cell *cell = &g_array_index(table->cells, Cell, index);
    if (cell->words || !isnan(cell->number)) return true;
  }
  return false;
}

static void write_number(FILE *stream, Notation notation, double number, int decimals) {
  // JSON has no infinity, but this number overflows to it.
  static const char *const endless[] = {"∞", "∞", "$\\infty$", "inf", "1e999"};
  static const char *const absent[] = {"–", "–", "--", "", "null"};
  if (!isfinite(number)) {
    fputs((isnan(number) ? absent : endless)[notation], stream);
    return;
  }
  if (for_programs(notation)) {
    fprintf(stream, "%.10g", number);
    return;
  }
  if (decimals == THREE_FIGURES)
    decimals = number == 0 ? 0 : (int)CLAMP(2 - floor(log10(fabs(number))), 0, 9);
  char digits[400];
  snprintf(digits, sizeof digits, "%.*f", decimals, number);
  const size_t whole = strcspn(digits, ".");
  for (size_t at = 0; digits[at]; at++) {
    if (at && at < whole && (whole - at) % 3 == 0 && digits[at - 1] != '-') fputc(',', stream);
    fputc(digits[at], stream);
  }
}

static const struct {
  const char *start, *between, *end;
} ROWS[] = {[AS_HTML] = {"<tr>", "", "</tr>\n"},
            [AS_MARKDOWN] = {"| ", " | ", " |\n"},
            [AS_LATEX] = {"", " & ", " \\tabularnewline\n"},
            [AS_CSV] = {"", ",", "\n"},
            [AS_JSON] = {"\n  {", ", ", "}"}};

// With no cells, the headings.
static void write_row(const Table *table, const Cell *cells, Notation notation, FILE *stream) {
  fputs(ROWS[notation].start, stream);
  for (int index = 0; table->columns[index].key; index++) {
    const Column *column = &table->columns[index];
    if (!is_shown(table, index, notation)) continue;
    if (index) fputs(ROWS[notation].between, stream);
    if (notation == AS_HTML)
      fprintf(stream, "<%s%s>", cells ? "td" : "th",
              column->decimals == WORDS ? "" : " class=\"number\"");
    if (notation == AS_JSON) fprintf(stream, "\"%s\": ", column->key);
    if (notation == AS_LATEX)
      fputs(column->decimals == WORDS ? "\\raggedright " : "\\raggedleft ", stream);
    if (!cells && notation == AS_CSV)
      fputs(column->key, stream);
    else if (!cells || cells[index].words)
      write_text(stream, notation, cells ? cells[index].words : column->heading);
    else
      write_number(stream, notation, cells[index].number, column->decimals);
    if (notation == AS_HTML) fputs(cells ? "</td>" : "</th>", stream);
  }
  fputs(ROWS[notation].end, stream);
}

static size_t widest_cell(const Table *table, int column) {
  size_t widest = 7;
  for (const char *word = table->columns[column].heading; *word; word++)
    widest = MAX(widest, strcspn(word, " "));
  for (int index = column; index < cell_count(table); index += column_count(table)) {
    const char *words = g_array_index(table->cells, Cell, index).words;
    if (words) widest = MAX(widest, strlen(words));
  }
  return MIN(widest, column_count(table) > 6 ? 16u : 32u);
}

// Headings wrap, so that a wide table stays on the page. Needs no package.
static void write_latex_columns(const Table *table, FILE *stream) {
  double total = 0;
  for (int index = 0; table->columns[index].key; index++)
    if (is_shown(table, index, AS_LATEX)) total += (double)widest_cell(table, index) + 2;
  for (int index = 0; table->columns[index].key; index++)
    if (is_shown(table, index, AS_LATEX))
      fprintf(stream, "\n  p{\\dimexpr %.3f\\linewidth-2\\tabcolsep}",
              floor(1000 * ((double)widest_cell(table, index) + 2) / MAX(total, 64)) / 1000);
}

void table_write_start(const Table *table, Notation notation, FILE *stream) {
  if (notation == AS_JSON) {
    fputc('[', stream);
    return;
  }
  if (notation == AS_HTML) fputs("<table>\n", stream);
  if (notation == AS_LATEX) {
    fputs("\\begin{table}[htbp]\n\\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}\n"
          "\\renewcommand{\\arraystretch}{1.2}\n"
          "\\begin{tabular}{",
          stream);
    write_latex_columns(table, stream);
    fputs("}\n\\hline\n", stream);
  }
  write_row(table, NULL, notation, stream);
  if (notation == AS_LATEX) fputs("\\hline\n", stream);
  if (notation != AS_MARKDOWN) return;
  for (int index = 0; table->columns[index].key; index++)
    if (is_shown(table, index, notation))
      fputs(table->columns[index].decimals == WORDS ? "|---" : "|--:", stream);
  fputs("|\n", stream);
}

void table_write_rows(const Table *table, Notation notation, bool first, FILE *stream) {
  for (int index = 0; index < cell_count(table); index += column_count(table)) {
    if (notation == AS_JSON && (index || !first)) fputc(',', stream);
    write_row(table, &g_array_index(table->cells, Cell, index), notation, stream);
  }
}

void table_write_end(const Table *table, Notation notation, FILE *stream) {
  if (notation == AS_JSON) fputc(']', stream);
  if (notation == AS_HTML) fputs("</table>\n", stream);
  if (notation != AS_LATEX) return;
  fputs("\\hline\n\\end{tabular}\n\\caption{", stream);
  write_text(stream, notation, table->caption);
  fprintf(stream, "}\n\\label{tab:%s}\n\\end{table}\n", table->name);
}

void table_write(const Table *table, Notation notation, FILE *stream) {
  table_write_start(table, notation, stream);
  table_write_rows(table, notation, true, stream);
  table_write_end(table, notation, stream);
}
