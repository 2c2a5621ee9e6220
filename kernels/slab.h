// A slab is a tile's next stretch of depth, cut into bins. Each sphere adds its exact integral over
// each bin, ray by ray, so nothing is stepped over and opacity is right at any step.
#pragma once
#include "sphere.h"

// Around its bins a slab has one that the flame sheet looks back to, and one at each end that
// swallows whatever lies beyond.
enum { SLAB_BINS = 32, FIRST_BIN = 2, END_BIN = FIRST_BIN + SLAB_BINS, FIELD_BINS = END_BIN + 1 };

typedef struct {
  float start_m, step_m, steps_per_m;
  float from_m, end_m; // the first reaches back into the slab before
  bool parallel;
} Slab;

// One team member's rays, and the bins that they have touched.
typedef struct {
  Real x[MY_PACKETS], y[MY_PACKETS]; // slopes
  float centre_x[MY_PACKETS], centre_y[MY_PACKETS];
  int32_t first_bin[MY_PACKETS], last_bin[MY_PACKETS];
  int32_t open[MY_PACKETS]; // 0 once nothing more can show in a packet
  float half_x, half_y;     // from a packet's centre to its outermost ray
  Real *rows; // per packet: each bin's density integral, then that times what it carries
  int rows_per_packet;
} Packets;

KERNEL int bin_at(const Slab *slab, float depth_m) {
  const float bin = (depth_m - slab->start_m) * slab->steps_per_m + FIRST_BIN;
  return (int)(bin < 0 ? 0 : bin > (float)END_BIN ? (float)END_BIN : bin);
}

KERNEL Real frame_row(const Sphere *sphere, int row, Real x, Real y) {
  return sphere->frame[row][0] * x + (sphere->frame[row][1] * y + sphere->frame[row][2]);
}

// A falloff is a polynomial in 1 - s^2. The biweight is exactly one of degree 2; the smoothstep is
// fitted to 0.13% rms by degree 5, and to 0.006% by degree 10.
enum { BIWEIGHT_DEGREE = 2, SMOOTHSTEP_DEGREE = 5, FINE_SMOOTHSTEP_DEGREE = 10 };

// Term n's coefficient, times the mean of (1 - u^2)^n from u = -1 to 1.
KERNEL float falloff_term(int degree, int n) {
  static const float fit[] = {0.39873882f, 0.076334706f, -0.043388104f, 0.067342151f};
  static const float fine_fit[] = {0.40006772f, 0.05222906f, 0.10735876f, -0.66490783f, 2.6540529f,
                                   -5.8139149f, 7.2038385f,  -4.7049148f, 1.2661552f};
  return degree == BIWEIGHT_DEGREE     ? 8 / 15.0f
         : degree == SMOOTHSTEP_DEGREE ? fit[(n - 2) % 4]
                                       : fine_fit[n - 2];
}

// Along a chord, with u from -1 to 1 and p its squared half-length, 1 - s^2 = p v with v = 1 - u^2.
// The falloff's integral from the middle to u is then p^2 u times a polynomial in v, given here.
KERNEL void chord_polynomial(Real p, int degree, Real terms[FINE_SMOOTHSTEP_DEGREE + 1]) {
  static const float binomial[] = {1,           0.5f,        0.375f,      0.3125f,
                                   0.2734375f,  0.24609375f, 0.22558594f, 0.20947266f,
                                   0.19638062f, 0.18547058f, 0.17619705f};
  Real rising = real(1), tail = real(-0.0f);
  UNROLL
  for (int n = 2; n <= degree; n++, rising *= p) terms[n] = rising;
  UNROLL
  for (int n = degree; n >= 0; n--) {
    if (n >= 2) tail += terms[n] * falloff_term(degree, n);
    terms[n] = tail * binomial[n];
  }
}

// From the chord's start to u, over p^2.
KERNEL Real chord_integral(Real u, Real p, const Real *terms, int degree) {
  u = clamp(u, -1, 1);
  const Real v = 1.0f - u * u;
  Real sum = terms[degree];
  UNROLL
  for (int n = degree - 1; n >= 0; n--) sum = sum * v + terms[n];
  const Real integral = terms[0] + u * sum;
  if (degree != FINE_SMOOTHSTEP_DEGREE) return integral;
  // That sum cancels at the rim, which is all that shows of a very dense sphere. A series does not.
  return choose(u < -0.95f, v * v * v * (0.125f + v * (0.0485f + 0.0162f * p)), integral);
}

KERNEL void add_to_bin(Real *bin, Real amount, const Real *weights, int channels) {
  UNROLL
  for (int channel = 0; channel < channels; channel++) bin[channel] += amount * weights[channel];
}

// Where a packet's rays cross a sphere.
typedef struct {
  Real p, half_squared_m2, middle_m;
} Chords;

KERNEL Chords find_chords(const Sphere *sphere, Real x, Real y, bool parallel) {
  const Real vx = frame_row(sphere, 0, x, y), vy = frame_row(sphere, 1, x, y),
             vz = frame_row(sphere, 2, x, y);
  if (parallel) {
    const Real p = maximum_of(1.0f - vx * vx - vy * vy, 0);
    const Chords chords = {p, p / (sphere->distance * sphere->distance) + 1e-30f, vz};
    return chords;
  }
  const Real across = vx * vx + vy * vy, inverse = 1.0f / (across + vz * vz);
  const Real p = maximum_of(1.0f - across * (sphere->distance * sphere->distance) * inverse, 0);
  const Chords chords = {p, p * inverse + 1e-30f, vz * sphere->distance * inverse};
  return chords;
}

// The two end bins take everything beyond them, so a window that is a little short loses nothing.
KERNEL void deposit_chords(const Sphere *sphere, const Slab *slab, const Chords *chords, Real *rows,
                           int first_bin, int boundaries, int degree, int channels) {
  const Real p = chords->p, per_half = rough_inverse_root(chords->half_squared_m2);
  Real weights[4], terms[FINE_SMOOTHSTEP_DEGREE + 1];
  chord_polynomial(p, degree, terms);
  weights[0] = chords->half_squared_m2 * per_half * (p * p * sphere->density);
  UNROLL
  for (int channel = 1; channel < channels; channel++)
    weights[channel] = weights[0] * sphere->carried[channel - 1];

  const float boundary_m = slab->start_m + (float)(first_bin + 1 - FIRST_BIN) * slab->step_m;
  const Real u_step = slab->step_m * per_half;
  Real u = (boundary_m - chords->middle_m) * per_half, before = real(0);
  Real *bin = rows + first_bin * channels;
  for (int boundary = 0; boundary < boundaries; boundary++, bin += channels, u += u_step) {
    const Real integral = chord_integral(u, p, terms, degree);
    add_to_bin(bin, integral - before, weights, channels);
    before = integral;
  }
  add_to_bin(bin, 2.0f * terms[0] - before, weights, channels);
}

KERNEL void deposit_sphere(const Sphere *stored, float near_m, float far_m, const Slab *slab,
                           Packets *packets, int degree, int channels) {
  const Sphere sphere = *stored;
  const int lowest = bin_at(slab, near_m), highest = bin_at(slab, far_m);
  const float window = 2 * sphere.half_window_m * slab->steps_per_m + 0.75f;
  const int boundaries = window < (float)(highest - lowest) ? (int)window : highest - lowest;

  // First find the packets that it may cover, a vector of packets at a time.
  float slack[3];
  for (int row = 0; row < 3; row++)
    slack[row] = fabsf(sphere.frame[row][0]) * packets->half_x +
                 fabsf(sphere.frame[row][1]) * packets->half_y;
  const float lead = FIRST_BIN + 0.5f - 0.5f * (float)boundaries;
  int32_t first_bins[MY_PACKETS];
  uint64_t covered = 0;
  for (int mine = 0; mine < MY_PACKETS; mine += LANES) {
    const Real x = load(packets->centre_x + mine), y = load(packets->centre_y + mine);
    const Real vx = maximum_of(absolute(frame_row(&sphere, 0, x, y)) - slack[0], 0);
    const Real vy = maximum_of(absolute(frame_row(&sphere, 1, x, y)) - slack[1], 0);
    const Real vz = frame_row(&sphere, 2, x, y), reach = absolute(vz) + slack[2];
    const Real across = vx * vx + vy * vy;
    const Mask hit =
        (load_whole(packets->open + mine) != 0) &
        (slab->parallel ? across <= 1.0f
                        : across * (sphere.distance * sphere.distance - 1) <= reach * reach);
    covered |= (uint64_t)mask_bits(hit) << mine;
    const Real middle =
        ((slab->parallel ? vz : sphere.distance / vz) - slab->start_m) * slab->steps_per_m;
    const Whole first =
        to_whole(clamp(middle + lead, (float)lowest, (float)(highest - boundaries)));
    store_whole(first_bins + mine, first);
    const Whole low = load_whole(packets->first_bin + mine),
                high = load_whole(packets->last_bin + mine);
    store_whole(packets->first_bin + mine, choose_whole(hit & (first < low), first, low));
    store_whole(packets->last_bin + mine,
                choose_whole(hit & (first + boundaries > high), first + boundaries, high));
  }
  const Slab local = *slab; // so that stores to the bins cannot be taken to change it
  Real *rows = packets->rows;
  const size_t rows_per_packet = (size_t)packets->rows_per_packet;
  // Two short loops overlap their turns in the processor better than one long one.
  Chords chords[MY_PACKETS];
  // With one packet the index is plainly 0, which keeps these arrays in registers.
  FOR_EACH_BIT (bit, covered) {
    const size_t mine = MY_PACKETS > 1 ? bit : 0;
    chords[mine] = find_chords(&sphere, packets->x[mine], packets->y[mine], local.parallel);
  }
  FOR_EACH_BIT (bit, covered) {
    const size_t mine = MY_PACKETS > 1 ? bit : 0;
    deposit_chords(&sphere, &local, &chords[mine], rows + mine * rows_per_packet, first_bins[mine],
                   boundaries, degree, channels);
  }
}
