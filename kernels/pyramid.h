// Wide blurs at little cost: halve a picture again and again, and add the halvings back up.
// Both steps keep the sum of the light.
#pragma once
#include "planes.h"

enum { PYRAMID_LEVELS = 12 };

// Going down and up through so many levels blurs by this much, in square pixels.
KERNEL float level_variance(int level) { return 0.5f * (float)((1 << 2 * level) - 1); }

// A pixel's blur is made of the two levels that lie either side of it.
KERNEL Real level_share(Real variance, int level) {
  const float own = level_variance(level);
  const Real falling =
      (level_variance(level + 1) - variance) * (1 / (level_variance(level + 1) - own));
  return clamp(
      level ? minimum(falling, 1.0f + (variance - own) * (1 / (own - level_variance(level - 1))))
            : falling,
      0, 1);
}

typedef struct {
  Planes from, to;
  int planes;
  // If not NULL, each pixel's variance, laid out as `from`. Only its share at `level` is taken, and
  // a further plane receives that share.
  const float *variance;
  int level;
} Halving;

KERNEL void pyramid_halve(const Halving *job, int first) {
  const Planes *from = &job->from;
  const int row = first / job->to.row;
  const Real left = 2.0f * pixel_place(&job->to, first).x - 1.0f,
             last = real((float)(from->width_px - 1));
  const Whole start = to_whole(minimum(left, last));
  Real weights[4][4], total = real(0), taken = real(0);
  int rows[4];
  UNROLL
  for (int y = 0; y < 4; y++) {
    rows[y] = 2 * row - 1 + y < 0                 ? 0
              : 2 * row - 1 + y < from->height_px ? 2 * row - 1 + y
                                                  : from->height_px - 1;
    if (job->variance) gather_four(job->variance + (size_t)rows[y] * from->row, start, weights[y]);
    UNROLL
    for (int x = 0; x < 4; x++) {
      const Mask inside = (left + (float)x >= 0.0f) & (left + (float)x <= last);
      const Real weight = only(inside, real((x % 3 ? 3.0f : 1.0f) * (y % 3 ? 3.0f : 1.0f)));
      total += weight;
      taken += weights[y][x] =
          job->variance ? only(inside, weight * level_share(weights[y][x], job->level)) : weight;
    }
  }
  total = 1.0f / maximum_of(total, 1);
  for (int plane = 0; plane < job->planes; plane++) {
    Real sum = real(0);
    UNROLL
    for (int y = 0; y < 4; y++) {
      Real taps[4];
      gather_four(plane_at(from, plane, 0, rows[y]), start, taps);
      sum += (weights[y][0] * taps[0] + weights[y][1] * taps[1]) +
             (weights[y][2] * taps[2] + weights[y][3] * taps[3]);
    }
    plane_store(&job->to, plane, first, sum * total);
  }
  if (job->variance) plane_store(&job->to, job->planes, first, taken * total);
}

// `to` becomes `kept` of itself plus `added` of the picture of half its size.
typedef struct {
  Planes from, to;
  int planes;
  float kept, added;
  const float *variance; // if not NULL, each pixel keeps its share at level 0 instead
  bool solid;            // the blurred part fills just what is not kept, as a surface's would
} Doubling;

KERNEL void pyramid_double(const Doubling *job, int first) {
  const Pixels place = pixel_place(&job->to, first);
  const Bilinear at = bilinear_at(&job->from, 0.5f * place.x - 0.25f, 0.5f * place.y - 0.25f);
  const Real kept = job->variance ? level_share(load(job->variance + first), 0) : real(job->kept);
  const Real added = job->solid ? (1.0f - kept) / (plane_read(&job->from, job->planes, &at) + 1e-9f)
                                : real(job->added);
  for (int plane = 0; plane < job->planes; plane++)
    plane_store(&job->to, plane, first,
                kept * plane_load(&job->to, plane, first) +
                    added * plane_read(&job->from, plane, &at));
}
