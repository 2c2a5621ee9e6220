// An atlas of frames for a game engine, with its motion vectors and its description.
#pragma once
#include "formats/format.h"

// Starts zeroed. Cells go left to right, then down.
typedef struct {
  int count, columns, rows, size_px[2], padding_px;
  double fps;
  bool loops;
  int added;
  Image colour, motion;  // the second has no pixels if the frames came without it
  float greatest_motion; // in frame widths and heights
} Flipbook;

// Refuses an atlas that is too large.
bool flipbook_plan(Flipbook *flipbook, const char *path, const Scene *scene, int count,
                   Error *error);
// `motion` is NULL, or floats in pixels a frame; `step` is the frames from one cell to the next.
bool flipbook_add(Flipbook *flipbook, const Image *colour, const Image *motion, int step,
                  Error *error);
// Once every frame is in.
bool flipbook_motion_codes(const Flipbook *flipbook, Image *codes, Error *error);
void flipbook_describe(const Flipbook *flipbook, const char *image_name, const char *motion_name,
                       const Draft *draft);
void flipbook_release(Flipbook *flipbook);
