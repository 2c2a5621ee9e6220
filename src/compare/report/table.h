// Rows of words and numbers, in any notation.
#pragma once
#include "compare/report/escape.h"

#include <glib.h>
#include <stdbool.h>

enum { WORDS = -1, THREE_FIGURES = -2 };

typedef struct {
  const char *key;     // for CSV and JSON; NULL ends a list
  const char *heading; // for people
  int decimals;        // shown to people; or WORDS or THREE_FIGURES
} Column;

// Cells are added row by row.
typedef struct {
  const char *name, *caption;
  const Column *columns;
  GArray *cells;
} Table;

void table_words(Table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));
// NaN leaves the cell empty.
void table_number(Table *table, double number);
void table_clear(Table *table);

// Columns with nothing in them are left out, except from CSV and JSON.
void table_write(const Table *table, Notation notation, FILE *stream);

// For a CSV or JSON table too long to keep: its start, any batches of rows, and its end.
void table_write_start(const Table *table, Notation notation, FILE *stream);
void table_write_rows(const Table *table, Notation notation, bool first, FILE *stream);
void table_write_end(const Table *table, Notation notation, FILE *stream);
