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

// Pixels beyond the picture's sides are read, but have no weight.
KERNEL void pyramid_halve(const Halving *job, int first) {
  const Planes *from = &job->from;
  const int row = first / job->to.row, start = 2 * (first % job->to.row) - 1;
  const Real left = 2.0f * pixel_place(&job->to, first).x - 1.0f;
  Real weights[4][4], total = real(0), taken = real(0);
  ptrdiff_t rows[4];
  UNROLL
  for (int y = 0; y < 4; y++) {
    const int own = 2 * row - 1 + y;
    rows[y] = (ptrdiff_t)(own < 0                 ? 0
                          : own < from->height_px ? own
                                                  : from->height_px - 1) *
                  from->row +
              start;
    UNROLL
    for (int x = 0; x < 4; x++) {
      const Mask inside = (left + (float)x >= 0.0f) & (left + (float)x < (float)from->width_px);
      const Real weight = only(inside, real((x % 3 ? 3.0f : 1.0f) * (y % 3 ? 3.0f : 1.0f)));
      total += weight;
      taken += weights[y][x] =
          job->variance
              ? only(inside, weight * level_share(load_every_other(job->variance + (rows[y] + x)),
                                                  job->level))
              : weight;
    }
  }
  total = 1.0f / maximum_of(total, 1);
  for (int plane = 0; plane < job->planes; plane++) {
    Real sums[4] = {real(0), real(0), real(0), real(0)};
    if (any_lane(taken > 0.0f)) {
      UNROLL
      for (int tap = 0; tap < 16; tap++)
        sums[tap % 4] += weights[tap / 4][tap % 4] *
                         load_every_other(plane_at(from, plane, 0, 0) + (rows[tap / 4] + tap % 4));
    }
    plane_store(&job->to, plane, first, ((sums[0] + sums[1]) + (sums[2] + sums[3])) * total);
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

// A pixel is three quarters of the one that it lies in, and a quarter of the nearest beside that.
KERNEL Real read_doubled(const Planes *from, int plane, int column, int row) {
  const int beside = row / 2 + (row % 2 ? row / 2 + 1 < from->height_px : -(row > 0));
  const float *own = plane_at(from, plane, column / 2, row / 2),
              *other = plane_at(from, plane, column / 2, beside);
  Real across[3];
  UNROLL
  for (int x = 0; x < 3; x++)
    across[x] = 0.75f * load_each_twice(own + x - 1) + 0.25f * load_each_twice(other + x - 1);
  const Whole place = column + lane_index();
  const Mask at_side = (place == 0) | (place >= 2 * from->width_px - 1);
  return 0.75f * across[1] +
         0.25f * choose(at_side, across[1], choose((place & 1) == 0, across[0], across[2]));
}

KERNEL void pyramid_double(const Doubling *job, int first) {
  const int column = first % job->to.row, row = first / job->to.row;
  const Real kept = job->variance ? level_share(load(job->variance + first), 0) : real(job->kept);
  const Real added =
      job->solid ? (1.0f - kept) / (read_doubled(&job->from, job->planes, column, row) + 1e-9f)
                 : real(job->added);
  for (int plane = 0; plane < job->planes; plane++)
    plane_store(&job->to, plane, first,
                kept * plane_load(&job->to, plane, first) +
                    added * read_doubled(&job->from, plane, column, row));
}
