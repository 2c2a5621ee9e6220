// Small helpers for what users type.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

// All of `text` must be one finite decimal number.
bool text_to_number(const char *text, double *number);

// Finds the candidate that a mistyped word most likely meant.
typedef struct {
  const char *typed;
  char best[128]; // empty if nothing is near
  int distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

// Appends as much as fits.
void text_append(char *text, size_t capacity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The place of `word` among names separated by |, ignoring case; -1 if it is not there.
int text_choice(const char *names, const char *word);

// Reads digits, if they follow `lead` (or anything, if that is 0), and moves past them.
bool text_read_count(const char **text, char lead, int most, int *count);

// In double quotes, as both JSON and YAML read it.
void text_print_quoted(FILE *stream, const char *text);
