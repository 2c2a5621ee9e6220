// A slab is a tile's next stretch of depth, cut into bins. Each sphere adds its exact integral over
// each bin, ray by ray, so nothing is stepped over and opacity is right at any step.
#pragma once
#include "sphere.h"

// Around its bins a slab has one that the flame sheet looks back to, and one at each end that
// swallows whatever lies beyond.
enum { SLAB_BINS = 32, FIRST_BIN = 2, END_BIN = FIRST_BIN + SLAB_BINS, FIELD_BINS = END_BIN + 1 };

typedef struct {
  float start_m, step_m, steps_per_m;
} Slab;

// One team member's rays, and the bins that they have touched.
typedef struct {
  Real x[MY_PACKETS], y[MY_PACKETS]; // slopes
  float centre_x[MY_PACKETS], centre_y[MY_PACKETS];
  int32_t first_bin[MY_PACKETS], last_bin[MY_PACKETS];
  float half_x, half_y; // from a packet's centre to its outermost ray
  Real *rows;           // per packet: each bin's density integral, then that times what it carries
  int rows_per_packet;
} Packets;

KERNEL int bin_at(const Slab *slab, float depth_m) {
  const float bin = (depth_m - slab->start_m) * slab->steps_per_m + FIRST_BIN;
  return (int)(bin < 0 ? 0 : bin > (float)END_BIN ? (float)END_BIN : bin);
}

KERNEL Real frame_row(const Sphere *sphere, int row, Real x, Real y) {
  return sphere->frame[row][0] * x + (sphere->frame[row][1] * y + sphere->frame[row][2]);
}

// Along a chord, with u from -1 to 1 and p = 1 - miss^2 its squared half-length, the biweight is
// p^2 (1 - u^2)^2 and integrates to the polynomials below. The smoothstep needs a logarithm, so it
// takes fitted corrections: its total is right to 0.03% and its spread along the chord to 0.15% rms.
KERNEL Real chord_mean(Real p, bool smooth) {
  if (!smooth) return real(8 / 15.0f);
  return 0.40029298f + p * (0.04943353f + p * (0.06438867f + p * (-0.08451676f + p * 0.06956738f)));
}

// Rises from -1 to 1 along the chord.
KERNEL Real chord_share(Real u, Real p, bool smooth) {
  u = clamp(u, -1, 1);
  const Real v = 1.0f - u * u;
  const Real tail = smooth ? 0.375f + v * (0.04031165f * p + v * (0.05626393f * p * p)) : real(0.375f);
  return u + u * v * (0.5f + v * tail);
}

KERNEL void add_to_bin(Real *bin, Real amount, const Real *weights, int channels) {
  UNROLL
  for (int channel = 0; channel < channels; channel++) bin[channel] += amount * weights[channel];
}

// The two end bins take everything beyond them, so a window that is a little short loses nothing.
KERNEL void deposit_chords(const Sphere *sphere, const Slab *slab, Real x, Real y, Real *rows,
                           int first_bin, int boundaries, bool smooth, int channels) {
  const Real vx = frame_row(sphere, 0, x, y), vy = frame_row(sphere, 1, x, y),
             vz = frame_row(sphere, 2, x, y);
  const Real across = vx * vx + vy * vy, inverse = 1.0f / (across + vz * vz);
  const Real p = maximum_of(1.0f - across * (sphere->distance * sphere->distance) * inverse, 0);
  const Real half_squared = p * inverse + 1e-30f, per_half = rough_inverse_root(half_squared);
  const Real middle_m = vz * sphere->distance * inverse;
  Real weights[4];
  weights[0] = half_squared * per_half * (p * p) * (chord_mean(p, smooth) * sphere->density);
  UNROLL
  for (int channel = 1; channel < channels; channel++)
    weights[channel] = weights[0] * sphere->carried[channel - 1];

  const float boundary_m = slab->start_m + (float)(first_bin + 1 - FIRST_BIN) * slab->step_m;
  const Real u_step = slab->step_m * per_half;
  Real u = (boundary_m - middle_m) * per_half, before = real(-1);
  Real *bin = rows + first_bin * channels;
  for (int boundary = 0; boundary < boundaries; boundary++, bin += channels, u += u_step) {
    const Real share = chord_share(u, p, smooth);
    add_to_bin(bin, share - before, weights, channels);
    before = share;
  }
  add_to_bin(bin, 1.0f - before, weights, channels);
}

KERNEL void deposit_sphere(const Sphere *stored, float near_m, float far_m, const Slab *slab,
                           Packets *packets, bool smooth, int channels) {
  const Sphere sphere = *stored;
  const int lowest = bin_at(slab, near_m), highest = bin_at(slab, far_m);
  const float window = 2 * sphere.half_window_m * slab->steps_per_m + 0.75f;
  const int boundaries = window < (float)(highest - lowest) ? (int)window : highest - lowest;

  // First find the packets that it may cover, a vector of packets at a time.
  float slack[3];
  for (int row = 0; row < 3; row++)
    slack[row] = fabsf(sphere.frame[row][0]) * packets->half_x + fabsf(sphere.frame[row][1]) * packets->half_y;
  const float lead = FIRST_BIN + 0.5f - 0.5f * (float)boundaries;
  int32_t first_bins[MY_PACKETS];
  uint64_t covered = 0;
  for (int mine = 0; mine < MY_PACKETS; mine += LANES) {
    const Real x = load(packets->centre_x + mine), y = load(packets->centre_y + mine);
    const Real vx = maximum_of(absolute(frame_row(&sphere, 0, x, y)) - slack[0], 0);
    const Real vy = maximum_of(absolute(frame_row(&sphere, 1, x, y)) - slack[1], 0);
    const Real vz = frame_row(&sphere, 2, x, y), reach = absolute(vz) + slack[2];
    const Mask hit = (vx * vx + vy * vy) * (sphere.distance * sphere.distance - 1) <= reach * reach;
    covered |= (uint64_t)mask_bits(hit) << mine;
    const Real middle = (sphere.distance / vz - slab->start_m) * slab->steps_per_m;
    const Whole first = to_whole(clamp(middle + lead, (float)lowest, (float)(highest - boundaries)));
    store_whole(first_bins + mine, first);
    const Whole low = load_whole(packets->first_bin + mine), high = load_whole(packets->last_bin + mine);
    store_whole(packets->first_bin + mine, choose_whole(hit & (first < low), first, low));
    store_whole(packets->last_bin + mine,
                choose_whole(hit & (first + boundaries > high), first + boundaries, high));
  }
  const Slab local = *slab; // so that stores to the bins cannot be taken to change it
  Real *rows = packets->rows;
  const size_t rows_per_packet = (size_t)packets->rows_per_packet;
  FOR_EACH_BIT(mine, covered)
    deposit_chords(&sphere, &local, packets->x[mine], packets->y[mine], rows + mine * rows_per_packet,
                   first_bins[mine], boundaries, smooth, channels);
}
