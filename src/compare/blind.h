// A page on which people rank the clips without knowing which is which.
#pragma once
#include "compare/lineup.h"
#include "compare/movie.h"

// Each test's key is kept under this name, so that a later run cannot orphan its votes.
#define BLIND_KEY_NAME "blind-key-%s.json"

typedef struct {
  const Lineup *lineup;
  char test[17];
  int clips[MAX_CLIPS]; // behind the codes A, B, C and so on
  Movie movies[MAX_CLIPS];
} Blind;

// Close it even if this fails.
bool blind_open(Blind *blind, const Lineup *lineup, Report *report);
bool blind_add(Blind *blind, const Image *const *panels, Error *error);
// Writes the page and its key.
void blind_close(Blind *blind, Report *report);
