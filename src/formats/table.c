#include "formats/table.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *at, const char *end, const char *text) {
  return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static bool convert_utf16(Table *table, const char *path, Error *error) {
  size_t left = (size_t)(table->end - table->at), room = 2 * left;
  char *from = (char *)table->at, *to = table->converted = memory_zeroed(room, 1, error);
  if (!to) return false;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if ((intptr_t)converter == -1) return FAIL(error, "%s: this system cannot read UTF-16", path);
  const bool ok = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
  iconv_close(converter);
  table->at = table->converted;
  table->end = to;
  return ok || REJECT(error, "%s: the UTF-16 is damaged or cut short", path);
}

bool table_open(Table *table, const char *path, const Mapping *file, Error *error) {
  const char *text = (const char *)file->bytes, *end = text + file->size;
  *table = (Table){.at = text, .end = end, .separator = ' ', .next_line = 1};
  if ((starts_with(text, end, "\xff\xfe") || starts_with(text, end, "\xfe\xff")) &&
      !convert_utf16(table, path, error))
    return false;
  if (starts_with(table->at, table->end, "\xef\xbb\xbf")) table->at += 3;
  while (table->end > table->at && (table->end[-1] == 0x1a || !table->end[-1])) table->end--;
  return !memchr(table->at, 0, (size_t)(table->end - table->at)) ||
         REJECT(error, "%s: not plain text; save it as text in UTF-8", path);
}

void table_close(Table *table) { free(table->converted); }

// Counts the lines, and gives a line feed for any ending and a space for a no-break one.
static char next_letter(Table *table) {
  if (table->at == table->end) return '\n';
  const char letter = *table->at++;
  if (letter == '\xc2' && starts_with(table->at, table->end, "\xa0")) {
    table->at++;
    return ' ';
  }
  if (letter != '\r' && letter != '\n') return letter;
  while (letter == '\r' && starts_with(table->at, table->end, "\r\n")) table->at++;
  if (letter == '\r' && starts_with(table->at, table->end, "\n")) table->at++;
  table->next_line += table->next_line < INT32_MAX;
  return '\n';
}

// Returns whether the row goes on.
static bool read_cell(Table *table, char *cell, bool *quoted) {
  size_t length = 0, trimmed = 0;
  for (bool was_quoted = false;;) {
    const bool at_end = table->at == table->end;
    const char letter = next_letter(table);
    const bool blank = letter == ' ' || letter == '\t';
    const bool parts = table->separator == ' ' ? blank && length : letter == table->separator;
    if (at_end || (!*quoted && (parts || letter == '\n'))) {
      cell[trimmed] = '\0';
      return parts;
    }
    if (letter == '"' && (was_quoted || !length)) {
      *quoted = !*quoted;
      was_quoted = true;
    } else if ((length || !blank) && length < CELL_CAPACITY - 1) {
      cell[length++] = letter;
      if (!blank) trimmed = length;
    }
  }
}

// A spreadsheet's errors, such as #N/A, are cells.
static bool starts_comment(const Table *table) {
  return starts_with(table->at, table->end, "#") &&
         (table->at + 1 == table->end ||
          !(isupper((unsigned char)table->at[1]) || table->at[1] & 0x80 ||
            starts_with(table->at, table->end, "###")));
}

bool table_next(Table *table, Row *row) {
  row->count = 0;
  row->quote_open = false;
  while (!row->count && table->at < table->end) {
    table->line = table->next_line;
    table->at += table->reads_comments && *table->at == '#';
    bool more = !starts_comment(table);
    while (!more && next_letter(table) != '\n') continue;
    for (int index = 0; more; index += index < TABLE_MAX_CELLS) {
      char spare[CELL_CAPACITY], *cell = index < TABLE_MAX_CELLS ? row->cells[index] : spare;
      more = read_cell(table, cell, &row->quote_open);
      if (*cell) row->count = index + 1;
    }
  }
  return row->count;
}

bool cell_to_number(const char *cell, double *number) {
  const bool minus = strncmp(cell, "\xe2\x88\x92", 3) == 0;
  if (!minus && !strchr(cell, ',')) return text_to_number(cell, number);
  char plain[CELL_CAPACITY];
  snprintf(plain, sizeof plain, "%s%s", minus ? "-" : "", cell + (minus ? 3 : 0));
  char *comma = strchr(plain, ',');
  if (comma) *comma = '.';
  return text_to_number(plain, number);
}
