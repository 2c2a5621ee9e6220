// A labelled video of all the clips in one layout.
#pragma once
#include "compare/canvas.h"
#include "compare/lineup.h"
#include "compare/movie.h"

typedef struct {
  const Lineup *lineup;
  Layout layout;
  int base; // the clip that wipes and differences are against
  Canvas canvas;
  cairo_surface_t *labels[MAX_CLIPS], *difference_labels[MAX_CLIPS];
  Movie movie;
} Montage;

// The first is comparison.mp4, and the others are named for their layouts. Close it even if this
// fails.
bool montage_open(Montage *montage, const Lineup *lineup, Layout layout, bool first,
                  Report *report);
bool montage_add(Montage *montage, int item, const Image *const *panels, Error *error);
// Completes the video, and shows it in the report.
void montage_close(Montage *montage, Report *report);
