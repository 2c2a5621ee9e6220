// Counts the votes of a blind test.
#pragma once
#include "compare/measures/pixel_loops.h"
#include "compare/report/report.h"
#include "pipeline/reporter.h"

typedef struct {
  char *test;
  int clip_count, voter_count;
  char *labels[MAX_CLIPS];        // by code, from A
  int wins[MAX_CLIPS][MAX_CLIPS]; // how many voters put the first above the second
  GHashTable *ballots;            // from each one's name to its ranking and file
} Tally;

// `tally` starts zeroed. `folder` holds the test's key. A copy of an earlier vote is passed over.
bool tally_add(Tally *tally, const char *folder, const char *vote_path, const Reporter *reporter,
               Error *error);
void tally_release(Tally *tally);

// Best first. The caller clears it.
Table tally_ranking(const Tally *tally);
void tally_show(const Tally *tally, Report *report);
