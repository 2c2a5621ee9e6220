// Rows of cells in a text file, as spreadsheets save them and people type them.
#pragma once
#include "base/file.h"

enum { TABLE_MAX_CELLS = 1024, CELL_CAPACITY = 128 };

// Copy one to come back to its place.
typedef struct {
  const char *at, *end;
  char separator;      // a space stands for any run of spaces and tabs
  int line, next_line; // where the last row began, and where the next does
  bool reads_comments; // as rows, less their #
  char *converted;
} Table;

// Cells are trimmed and unquoted, and cut to their capacity. Empty ones at the end do not count.
typedef struct {
  int count; // may be more than are kept
  bool quote_open;
  char cells[TABLE_MAX_CELLS][CELL_CAPACITY];
} Row;

// UTF-16 needs its byte-order mark. The file's bytes must outlive the table.
bool table_open(Table *table, const char *path, const Mapping *file, Error *error);
void table_close(Table *table);
// Passes over empty rows and those that start with #. False at the end.
bool table_next(Table *table, Row *row);
// Takes a decimal comma, and a typeset minus sign.
bool cell_to_number(const char *cell, double *number);
