// What `compare`, `study` and `tally` share: the flags for every scene, progress, and a report.
#pragma once
#include "cli/options.h"
#include "cli/progress.h"
#include "compare/compare.h"

typedef struct {
  const Options *options;
  CompareRequest request; // with no clips yet
  ProgressDisplay display;
  Pool *pool;
  Report report;
} Session;

// End it even if this fails.
bool session_begin(Session *session, const Options *options, Error *error);
// Nothing is written before this.
bool session_open_report(Session *session, const char *folder, const char *title, Error *error);
// Adds what the whole run cost to the report.
void session_account(Session *session);
bool session_end(Session *session, Error *error);

// The one -o.
const char *session_folder(const Options *options, Error *error);
