// Compiled once per tier, with LANES and ADD_PIXEL_LOOPS set.
#include "compare/measures/activity_row.h"
#include "compare/measures/likeness_tile.h"

static void loop_likeness(const void *job, int begin, int end) {
  for (int tile = begin; tile < end; tile++) likeness_tile(job, tile);
}

static void loop_activity(const void *job, int begin, int end) {
  for (int row = begin; row < end; row++) activity_row(job, row);
}

void ADD_PIXEL_LOOPS(PixelLoops *loops);
void ADD_PIXEL_LOOPS(PixelLoops *loops) {
  loops->likeness = loop_likeness;
  loops->activity = loop_activity;
}
