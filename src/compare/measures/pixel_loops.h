// The loops over pixels that the measures need. They are compiled once per tier, like the kernels.
// Pictures have 8-bit sRGB codes.
#pragma once
#include "base/pool.h"
#include "model/image.h"

#include <stdint.h>

enum { MAX_CLIPS = 16, LIKENESS_TILE = 64, FILTER_REACH = 10, SSIM_WINDOW = 7 };

// Half of a symmetric filter, from its centre out.
typedef struct {
  float weights[FILTER_REACH + 1];
} Filter;

// How FLIP's viewer sees: the blur of each opponent channel, and detectors of edges and points.
typedef struct {
  float linear[256];
  Filter achromatic, red_green, blue_yellow[2], smooth, edge, point;
} Viewer;

typedef struct {
  float squared_error, dissimilarity, flip;
} TileSums;

// Items are tiles, row by row.
typedef struct {
  const Viewer *viewer;
  const Image *reference;
  int count, tiles_across;
  size_t row; // of the maps, in whole tiles
  struct {
    const Image *image;
    TileSums *sums;
    uint8_t *map;   // this frame's FLIP, of 255
    float *map_sum; // over the frames so far
  } tested[MAX_CLIPS];
} LikenessJob;

typedef struct {
  float luminance, change;
  int flame_px;
} RowSums;

// Items are rows. Those of the buffers are `row` pixels long, in whole vectors.
typedef struct {
  const Viewer *viewer;
  const Image *image;
  size_t row;
  int32_t *previous, *brightest;
  float *light_sum; // a row of red, of green and of blue for each row
  bool exposing;
  RowSums *sums;
} ActivityJob;

typedef struct {
  Viewer viewer;
  LoopBody likeness, activity;
} PixelLoops;

// `lanes` names a tier, as for cpu_device_create().
bool pixel_loops_choose(PixelLoops *loops, const char *lanes, Error *error);
