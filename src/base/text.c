#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 63 };

bool text_to_number(const char *text, double *number) {
  char *end;
  *number = strtod(text, &end);
  return end != text && !*end && !text[strspn(text, "+-.0123456789eE")] && isfinite(*number);
}

// Insertions, deletions, changes and swaps of neighbours, ignoring case.
static int edit_distance(const char *from, const char *to) {
  const int rows = (int)strnlen(from, LONGEST_WORD), columns = (int)strnlen(to, LONGEST_WORD);
  int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
  for (int row = 0; row <= rows; row++)
    for (int column = 0; column <= columns; column++) {
      int best = row + column;
      if (row && column) {
        best = cost[row - 1][column - 1] +
               (tolower((unsigned char)from[row - 1]) != tolower((unsigned char)to[column - 1]));
        if (cost[row - 1][column] < best) best = cost[row - 1][column] + 1;
        if (cost[row][column - 1] < best) best = cost[row][column - 1] + 1;
        if (row > 1 && column > 1 && from[row - 1] == to[column - 2] &&
            from[row - 2] == to[column - 1] && cost[row - 2][column - 2] < best)
          best = cost[row - 2][column - 2] + 1;
      }
      cost[row][column] = best;
    }
  return cost[rows][columns];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
  const int distance = edit_distance(suggestion->typed, candidate);
  if (distance > 1 + (int)strlen(candidate) / 4) return;
  if (*suggestion->best && distance >= suggestion->distance) return;
  snprintf(suggestion->best, sizeof suggestion->best, "%s", candidate);
  suggestion->distance = distance;
}

void text_append(char *text, size_t capacity, const char *format, ...) {
  const size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, capacity - used, format, arguments);
  va_end(arguments);
}

int text_choice(const char *names, const char *word) {
  for (int index = 0;; index++) {
    const size_t length = strcspn(names, "|");
    if (strlen(word) == length && strncasecmp(names, word, length) == 0) return index;
    if (!names[length]) return -1;
    names += length + 1;
  }
}

bool text_read_count(const char **text, char lead, int most, int *count) {
  if (lead && tolower((unsigned char)**text) != lead) return false;
  const char *digits = *text + (lead != 0);
  char *end;
  const long number = strtol(digits, &end, 10);
  if (!isdigit((unsigned char)*digits) || number > most) return false;
  *count = (int)number;
  *text = end;
  return true;
}

void text_print_quoted(FILE *stream, const char *text) {
  fputc('"', stream);
  for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++)
    fprintf(stream,
            *letter < ' ' || *letter == 0x7f ? "\\u%04x"
            : strchr("\"\\", *letter)        ? "\\%c"
                                             : "%c",
            *letter);
  fputc('"', stream);
}
