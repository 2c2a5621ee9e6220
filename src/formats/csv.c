#include "formats/csv.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/table.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_TITLE_ROWS = 30 };

// Where a value stands, for a message.
typedef struct {
  int line; // 0 if there is none
  char text[CELL_CAPACITY];
} Sighting;

typedef struct {
  const char *path;
  Table table; // at the first particle
  Row row;
  int count, meanings[TABLE_MAX_CELLS];
  const char *names[TABLE_MAX_CELLS];
  char units[TABLE_MAX_CELLS][16];
  // 1,450 is a decimal only if other numbers show that commas are.
  Sighting comma, doubtful_comma, point;
  Columns *columns;
  Error *error;
} Reader;

// From `float32 Position[0]`, `X (m)` or `//X`.
static const char *read_heading(const char *cell, char unit[16]) {
  char name[CELL_CAPACITY];
  int typed = 0;
  sscanf(cell, "%*[floatuin]%*[0-9]%*[ ]%n", &typed);
  snprintf(name, sizeof name, "%s", cell + typed);
  char *bracket = strpbrk(name, "([");
  *unit = '\0';
  if (bracket && !(isdigit((unsigned char)bracket[1]) && strchr(")]", bracket[2])) &&
      !*column_usual_name(name)) {
    snprintf(unit, 16, "%.*s", (int)strcspn(bracket + 1, ")]"), bracket + 1);
    *bracket = '\0';
  }
  return column_usual_name(name);
}

// Returns how many of x, y and z the row names.
static int read_headings(Reader *reader) {
  int axes = 0;
  reader->count = reader->row.count < TABLE_MAX_CELLS ? reader->row.count : TABLE_MAX_CELLS;
  for (int index = 0; index < reader->count; index++) {
    reader->names[index] = read_heading(reader->row.cells[index], reader->units[index]);
    axes += text_choice("x|y|z", reader->names[index]) >= 0;
  }
  return axes;
}

static bool holds_only_numbers(const Row *row) {
  double unused;
  for (int index = 0; index < row->count && index < TABLE_MAX_CELLS; index++)
    if (!cell_to_number(row->cells[index], &unused)) return false;
  return true;
}

typedef enum { HEADINGS_PLAIN, HEADINGS_IN_COMMENT, HEADINGS_ABSENT } Headings;

static bool try_headings(Reader *reader, Headings kind, char separator) {
  Table table = reader->table;
  table.separator = separator;
  const Table start = table;
  table.reads_comments = kind == HEADINGS_IN_COMMENT;
  for (int row = 0; row < MOST_TITLE_ROWS && table_next(&table, &reader->row); row++) {
    const int axes = read_headings(reader);
    if (kind == HEADINGS_ABSENT) {
      if (reader->count != 3 || !holds_only_numbers(&reader->row)) return false;
      for (int axis = 0; axis < 3; axis++) reader->names[axis] = column_name(axis);
      table = start;
    } else if (axes < 2) {
      continue;
    }
    table.reads_comments = false;
    reader->table = table;
    return true;
  }
  return false;
}

// The separator is the one that shows a row of headings. Three bare numbers a row need none.
static bool find_headings(Reader *reader) {
  for (Headings kind = HEADINGS_PLAIN; kind <= HEADINGS_ABSENT; kind++)
    for (const char *separator = ";\t,| "; *separator; separator++)
      if (try_headings(reader, kind, *separator)) return true;
  return REJECT(reader->error, "%s:1: no row of headings names the columns x, y and z",
                reader->path);
}

// Lengths may be in any one metric unit; nothing else is converted.
static bool check_unit(Reader *reader, int index, const char *place) {
  static const double metres[] = {1, 0.01, 0.001, 1, 0.01, 0.001};
  const int meaning = reader->meanings[index];
  const char *unit = reader->units[index];
  if (meaning == COLUMN_UNUSED || !*unit) return true;
  if (meaning == CHANNEL_TEMPERATURE || meaning == CHANNEL_AGE)
    return text_choice(meaning == CHANNEL_AGE ? "s|seconds" : "k|kelvin", unit) >= 0 ||
           REJECT(reader->error, "%s: %s is in '%s', but must be in %s", place,
                  reader->names[index], unit, meaning == CHANNEL_AGE ? "s" : "K");
  if (meaning > CHANNEL_SHAPE_ZZ && !(CHANNEL_BIT(meaning) & VELOCITY_CHANNELS)) return true;
  const int choice = text_choice("m|cm|mm|m/s|cm/s|mm/s", unit);
  if (choice >= 0 && !reader->columns->unit_m) reader->columns->unit_m = metres[choice];
  return (choice >= 0 && reader->columns->unit_m == metres[choice]) ||
         REJECT(reader->error,
                "%s: %s is in '%s'; give all lengths in m, cm or mm, or leave the "
                "units out and set the layer's `scale`",
                place, reader->names[index], unit);
}

static bool match_headings(Reader *reader) {
  char place[PATH_CAPACITY + 16];
  snprintf(place, sizeof place, "%s:%d", reader->path, reader->table.line);
  Columns *columns = reader->columns;
  if (!columns_match(columns, reader->names, reader->count, reader->meanings, place, "column",
                     reader->error))
    return false;
  const uint32_t present = columns->particles.present;
  for (int index = 0; index < reader->count; index++) {
    if (!check_unit(reader, index, place)) return false;
    if (reader->meanings[index] == CHANNEL_RED && ~present & CHANNEL_BIT(CHANNEL_GREEN) &&
        strcmp(reader->names[index], "r") == 0)
      return REJECT(reader->error, "%s: 'r' alone may be a radius or a red; call it one of those",
                    place);
    if (strcmp(reader->names[index], "size") == 0 && ~present & CHANNEL_BIT(CHANNEL_RADIUS))
      return REJECT(reader->error,
                    "%s: 'size' may be a radius or a diameter; call it one of those, "
                    "or set the layer's `size`",
                    place);
  }
  return true;
}

static void sight(const Reader *reader, Sighting *sighting, const char *cell) {
  if (sighting->line) return;
  sighting->line = reader->table.line;
  snprintf(sighting->text, sizeof sighting->text, "%s", cell);
}

static void note_decimal_mark(Reader *reader, const char *cell) {
  const char *mark = strpbrk(cell, ".,"), *digits = cell + strcspn(cell, "0123456789");
  if (!mark) return;
  const bool grouped = *digits != '0' && mark > digits && mark - digits <= 3 && strlen(mark) == 4;
  sight(reader,
        *mark == '.' ? &reader->point
        : grouped    ? &reader->doubtful_comma
                     : &reader->comma,
        cell);
}

static bool check_decimal_marks(const Reader *reader) {
  const Sighting *comma = reader->comma.line ? &reader->comma : &reader->doubtful_comma;
  if (comma->line && reader->point.line)
    return REJECT(reader->error,
                  "%s:%d: '%s' has a comma, but '%s' on line %d has a point; save the "
                  "numbers without thousands separators",
                  reader->path, comma->line, comma->text, reader->point.text, reader->point.line);
  return !comma->line || reader->comma.line || reader->table.separator == ';' ||
         REJECT(reader->error,
                "%s:%d: the comma in '%s' may mark decimals or thousands; write "
                "decimals with a point, and no other separators",
                reader->path, comma->line, comma->text);
}

static bool store_row(Reader *reader, int item) {
  const Row *row = &reader->row;
  const int line = reader->table.line;
  if (row->quote_open)
    return REJECT(reader->error, "%s:%d: a quote is never closed", reader->path, line);
  if (row->count > reader->count)
    return REJECT(reader->error, "%s:%d: %d values under %d headings%s", reader->path, line,
                  row->count, reader->count,
                  reader->table.separator == ',' ? "; write decimals with a point" : "");
  for (int index = 0; index < reader->count; index++) {
    if (reader->meanings[index] == COLUMN_UNUSED) continue;
    const char *cell = index < row->count ? row->cells[index] : "";
    double value;
    if (!*cell)
      return REJECT(reader->error, "%s:%d: %s is empty", reader->path, line, reader->names[index]);
    const char *problem = strlen(cell) < CELL_CAPACITY - 1 && cell_to_number(cell, &value)
                              ? columns_store(reader->columns, reader->meanings[index], item, value,
                                              (NumberType){8, true, true})
                              : "is not a number";
    if (problem)
      return REJECT(reader->error, "%s:%d: %s '%.40s' %s", reader->path, line, reader->names[index],
                    cell, problem);
    note_decimal_mark(reader, cell);
  }
  return true;
}

// Text has no types, so channels are codes if they are whole numbers up to 255 and one is above 1.
static void decode_codes(Columns *columns, int first, int last) {
  float *const *values = columns->particles.values, most = 0;
  for (int channel = first; channel <= last; channel++)
    for (int item = 0; values[channel] && item < columns->particles.count; item++) {
      if (values[channel][item] != floorf(values[channel][item])) return;
      most = fmaxf(most, values[channel][item]);
    }
  for (int channel = first; most > 1 && most <= 255 && channel <= last; channel++)
    for (int item = 0; values[channel] && item < columns->particles.count; item++)
      columns_store(columns, channel, item, values[channel][item], (NumberType){1, false, false});
}

static bool read_rows(Reader *reader) {
  int count = 0;
  for (Table ahead = reader->table; table_next(&ahead, &reader->row); count++) {
    if (count % 65536 == 0 && interrupted(reader->error)) return false;
    if (count == MAX_PARTICLES)
      return REJECT(reader->error, "%s: more than the limit of %d particles", reader->path,
                    MAX_PARTICLES);
  }
  if (!columns_allocate(reader->columns, count, reader->error)) return false;
  for (int item = 0; table_next(&reader->table, &reader->row); item++)
    if ((item % 65536 == 0 && interrupted(reader->error)) || !store_row(reader, item)) return false;
  decode_codes(reader->columns, CHANNEL_RED, CHANNEL_BLUE);
  decode_codes(reader->columns, CHANNEL_ALPHA, CHANNEL_ALPHA);
  return check_decimal_marks(reader);
}

bool csv_parse(const char *path, const Mapping *file, Columns *columns, Error *error) {
  Reader *reader = memory_zeroed(1, sizeof *reader, error);
  if (!reader) return false;
  reader->path = path;
  reader->columns = columns;
  reader->error = error;
  const bool ok = table_open(&reader->table, path, file, error) && find_headings(reader) &&
                  match_headings(reader) && read_rows(reader);
  table_close(&reader->table);
  free(reader);
  return ok;
}
