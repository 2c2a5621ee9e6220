// What one clip's pictures show with no reference: light, change, the flame's tip, and exposures.
#pragma once
#include "compare/measures/pixel_loops.h"

typedef struct {
  const PixelLoops *loops;
  ActivityJob job;
  int frame_count;
  // Of the latest frame:
  double luminance; // the mean, in linear light
  double change;    // the mean step of a code since the frame before, as a share of 255; else NaN
  double tip_px;    // of the flame, from the bottom of the picture; NaN if there is none
} Activity;

// Release it even if this fails.
bool activity_start(Activity *activity, const PixelLoops *loops, const int size_px[2],
                    Error *error);
void activity_release(Activity *activity);
// `exposing` says whether the frame goes into the long exposure.
void activity_add(Activity *activity, Pool *pool, const Image *image, bool exposing);

// Both fill an image of the clip's size: with each pixel at its brightest, and with its mean light.
void activity_brightest(const Activity *activity, Image *image);
void activity_mean(const Activity *activity, Image *image);
