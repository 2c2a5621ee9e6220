// Notes and progress on standard error: one moving line on a terminal, plain lines in a log.
#pragma once
#include "pipeline/reporter.h"

#include <stdbool.h>

typedef struct {
  bool quiet, terminal, line_open;
  double start_s, first_frame_s, printed_s;
} ProgressDisplay;

Reporter progress_begin(ProgressDisplay *display, bool quiet);
// Leaves the cursor at the start of a line.
void progress_end(ProgressDisplay *display);
