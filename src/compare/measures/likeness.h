// How like a reference some clips are: PSNR, SSIM and FLIP.
#pragma once
#include "compare/measures/pixel_loops.h"

typedef struct {
  double squared_error; // the mean, in 8-bit codes
  double ssim;          // NaN if the picture is smaller than its window
  double flip;
} Score;

typedef struct {
  Score latest;
  double worst_flip;
  int worst_frame;
  uint8_t *worst_map;
} Standing;

typedef struct {
  const PixelLoops *loops;
  LikenessJob job;
  int size_px[2], tile_count, frame_count;
  Standing standings[MAX_CLIPS];
} Likeness;

// For `count` clips besides the reference. Release it even if this fails.
bool likeness_start(Likeness *likeness, const PixelLoops *loops, const int size_px[2], int count,
                    Error *error);
void likeness_release(Likeness *likeness);
void likeness_add(Likeness *likeness, Pool *pool, int frame, const Image *reference,
                  const Image *const *tested);

// FLIP at one pixel, from 0 to 1: in the worst frame, or else its mean.
float likeness_flip_at(const Likeness *likeness, int index, bool worst, int x, int y);

// Infinite for equal pictures.
static inline double psnr_db(double squared_error) { return 10 * log10(255 * 255 / squared_error); }
