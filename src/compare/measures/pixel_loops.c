#include "compare/measures/pixel_loops.h"

#include "base/memory.h"

#include <string.h>

// FLIP's usual viewer: 0.7 m from a screen that is 0.7 m and 3,840 pixels wide.
static const double PIXELS_PER_DEGREE = 3840 * M_PI / 180;

// Returns the sum over both sides that it had before it was scaled to 1.
static double gaussian(Filter *filter, double sigma_px, int reach) {
  double sum = 0;
  for (int tap = -reach; tap <= reach; tap++) sum += exp(-tap * tap / (2 * sigma_px * sigma_px));
  for (int tap = 0; tap <= reach; tap++)
    filter->weights[tap] = (float)(exp(-tap * tap / (2 * sigma_px * sigma_px)) / sum);
  return sum;
}

// `b` is the paper's parameter of a contrast sensitivity function.
static double sensitivity(Filter *filter, double b) {
  return gaussian(filter, PIXELS_PER_DEGREE * sqrt(b / 2) / M_PI, FILTER_REACH);
}

// The Gaussian's two derivatives. Their positive weights sum to 1, and their negative ones to -1.
static void prepare_detectors(Viewer *viewer) {
  const double sigma_px = 0.5 * 0.082 * PIXELS_PER_DEGREE;
  gaussian(&viewer->smooth, sigma_px, FILTER_REACH - 1);
  float *edge = viewer->edge.weights, *point = viewer->point.weights;
  float edge_sum = 0, point_sums[2] = {0};
  for (int tap = 0; tap < FILTER_REACH; tap++) {
    edge_sum += edge[tap] = (float)tap * viewer->smooth.weights[tap];
    point[tap] = (float)(tap * tap / (sigma_px * sigma_px) - 1) * viewer->smooth.weights[tap];
    point_sums[point[tap] > 0] += fabsf(point[tap]) * (tap ? 2.0f : 1.0f);
  }
  for (int tap = 0; tap < FILTER_REACH; tap++) {
    edge[tap] /= edge_sum;
    point[tap] /= point_sums[point[tap] > 0];
  }
}

// After Andersson et al., FLIP: A Difference Evaluator for Alternating Images, 2020.
static void prepare_viewer(Viewer *viewer) {
  for (int code = 0; code < 256; code++) viewer->linear[code] = (float)srgb_decode(code / 255.0);
  sensitivity(&viewer->achromatic, 0.0047);
  sensitivity(&viewer->red_green, 0.0053);
  // Blue-yellow is the sum of two Gaussians. Each is applied twice, so it takes its share's root.
  const double a[] = {34.1, 13.5}, b[] = {0.04, 0.025};
  double masses[2];
  for (int part = 0; part < 2; part++)
    masses[part] =
        a[part] / sqrt(b[part]) * pow(sensitivity(&viewer->blue_yellow[part], b[part]), 2);
  for (int part = 0; part < 2; part++)
    for (int tap = 0; tap <= FILTER_REACH; tap++)
      viewer->blue_yellow[part].weights[tap] *= (float)sqrt(masses[part] / (masses[0] + masses[1]));
  prepare_detectors(viewer);
}

#define HAS(feature) __builtin_cpu_supports(#feature)
#include "tiers.h"
#define DECLARE(tier, usable) void add_pixel_loops_##tier(PixelLoops *loops);
CPU_TIERS(DECLARE)

bool pixel_loops_choose(PixelLoops *loops, const char *lanes, Error *error) {
  *loops = (PixelLoops){0};
  prepare_viewer(&loops->viewer);
#define OFFER(tier, usable)                                                                        \
  if (!loops->likeness && (usable) && (!lanes || strcmp(lanes, #tier) == 0))                       \
    add_pixel_loops_##tier(loops);
  CPU_TIERS(OFFER)
  return loops->likeness || REJECT(error, "this processor cannot run the lanes '%s'", lanes);
}
