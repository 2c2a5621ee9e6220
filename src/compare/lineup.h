// The clips of a comparison, brought to one size, clock and length.
#pragma once
#include "compare/clip.h"

typedef struct {
  const CompareRequest *request;
  Pool *pool;
  int count, size_px[2];
  double fps;
  FrameRange frames;
  Clip clips[MAX_CLIPS];
} Lineup;

// Close it even if this fails.
bool lineup_open(Lineup *lineup, const CompareRequest *request, Pool *pool, Error *error);
void lineup_close(Lineup *lineup);

// How many cells a layout has across and down.
void lineup_grid(const Lineup *lineup, Layout layout, int grid[2]);
// A row for a few clips, and a grid for more.
Layout lineup_plain_layout(const Lineup *lineup);

static inline const char *lineup_label(const Lineup *lineup, int clip) {
  return lineup->clips[clip].request->label;
}

// The items of a comparison are its frames, from 0.
static inline double lineup_time_s(const Lineup *lineup, double item) {
  return (lineup->frames.first - 1 + item * lineup->frames.step) / lineup->fps;
}

static inline double lineup_items_per_s(const Lineup *lineup) {
  return lineup->fps / lineup->frames.step;
}
