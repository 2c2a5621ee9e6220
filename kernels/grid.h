// A box of cubic cells, and smooth reading of an array laid over it, x fastest.
#pragma once
#include "vector.h"

typedef struct {
  int cells[3];      // at least 2 each way
  float corner_m[3]; // the centre of cell 0
  float cells_per_m;
} Grid;

KERNEL int grid_count(const Grid *grid) { return grid->cells[0] * grid->cells[1] * grid->cells[2]; }

KERNEL Whole grid_cell(const Grid *grid, Whole x, Whole y, Whole z) {
  return (z * grid->cells[1] + y) * grid->cells[0] + x;
}

// In cells from the first one's centre.
KERNEL Vector grid_place(const Grid *grid, Vector at_m) {
  return scale(subtract(at_m, vector_of(grid->corner_m)), real(grid->cells_per_m));
}

KERNEL Vector grid_position_m(const Grid *grid, Vector place) {
  return add_scaled(vector_of(grid->corner_m), place, real(1 / grid->cells_per_m));
}

// Vectors have no integer division. Floats are off by at most one, which the remainder shows.
KERNEL Whole quotient(Whole dividend, int divisor) {
  const Whole guess = to_whole(to_real(dividend) / (float)divisor),
              rest = dividend - guess * divisor;
  return choose_whole(rest < 0, guess - 1, choose_whole(rest >= divisor, guess + 1, guess));
}

KERNEL Vector grid_place_of(const Grid *grid, Whole cell) {
  const Whole row = quotient(cell, grid->cells[0]), z = quotient(row, grid->cells[1]);
  return vector(to_real(cell - row * grid->cells[0]), to_real(row - z * grid->cells[1]),
                to_real(z));
}

// The nearest place that is `margin` cells from every side.
KERNEL Vector grid_clamp(const Grid *grid, Vector place, float margin) {
  return vector(clamp(place.x, margin, (float)(grid->cells[0] - 1) - margin),
                clamp(place.y, margin, (float)(grid->cells[1] - 1) - margin),
                clamp(place.z, margin, (float)(grid->cells[2] - 1) - margin));
}

KERNEL Whole grid_nearest(const Grid *grid, Vector place) {
  place = grid_clamp(grid, place, 0);
  return grid_cell(grid, to_whole(place.x + 0.5f), to_whole(place.y + 0.5f),
                   to_whole(place.z + 0.5f));
}

// The first of the eight cells around a place, and how far past it the place is.
KERNEL Whole grid_corner(const Grid *grid, Vector place, Vector *past) {
  place = grid_clamp(grid, place, 0.001f);
  const Whole x = to_whole(place.x), y = to_whole(place.y), z = to_whole(place.z);
  *past = subtract(place, vector(to_real(x), to_real(y), to_real(z)));
  return grid_cell(grid, x, y, z);
}

// Trilinear; outside, it reads the edge. The array needs two floats to spare at its end.
KERNEL Real grid_read(const Grid *grid, const float *values, Vector place) {
  Vector past;
  const Whole corner = grid_corner(grid, place, &past);
  Real rows[4];
  UNROLL
  for (int row = 0; row < 4; row++) {
    Real taps[4];
    gather_four(values + (size_t)(row / 2 * grid->cells[1] + row % 2) * grid->cells[0], corner,
                taps);
    rows[row] = blend(taps[0], taps[1], past.x);
  }
  return blend(blend(rows[0], rows[1], past.y), blend(rows[2], rows[3], past.y), past.z);
}

KERNEL void cubic_weights(Real t, Real weights[4]) {
  const Real rest = 1.0f - t, product = t * rest;
  weights[0] = product * (t - 2.0f) * (1 / 6.0f);
  weights[1] = rest + 0.5f * product * rest;
  weights[2] = t + 0.5f * product * t;
  weights[3] = product * (rest - 2.0f) * (1 / 6.0f);
}

// Lagrange's cubic, held between the eight nearest values. Carrying a field with this keeps the
// sharp edges that trilinear reading would smear.
LONG_KERNEL Real grid_read_sharply(const Grid *grid, const float *values, Vector place) {
  Vector past;
  const int row = grid->cells[0], plane = row * grid->cells[1];
  const Whole corner =
      grid_corner(grid, grid_clamp(grid, place, 1.001f), &past) - (plane + row + 1);
  Real along[3][4], sum = real(0), least = real(1e30f), greatest = real(-1e30f);
  cubic_weights(past.x, along[0]), cubic_weights(past.y, along[1]), cubic_weights(past.z, along[2]);
  UNROLL
  for (int line = 0; line < 16; line++) {
    const int y = line % 4, z = line / 4;
    Real taps[4];
    gather_four(values + (z * plane + y * row), corner, taps);
    sum += ((along[0][0] * taps[0] + along[0][1] * taps[1]) +
            (along[0][2] * taps[2] + along[0][3] * taps[3])) *
           (along[1][y] * along[2][z]);
    if (y % 3 == 0 || z % 3 == 0) continue;
    least = minimum(least, minimum(taps[1], taps[2]));
    greatest = maximum(greatest, maximum(taps[1], taps[2]));
  }
  return minimum(maximum(sum, least), greatest);
}

// Each particle gives to one cell or a few, so sums are smoothed as they are read. The array needs
// a plane and a row to spare at each end.
KERNEL Real grid_smoothed(const Grid *grid, const int32_t *sums, int cell) {
  const int row = grid->cells[0], plane = row * grid->cells[1];
  Real sum = real(0);
  UNROLL
  for (int index = 0; index < 9; index++) {
    const int y = index % 3 - 1, z = index / 3 - 1;
    const int32_t *at = sums + (cell + z * plane + y * row);
    sum += (to_real(load_whole(at - 1)) + to_real(load_whole(at + 1)) +
            4.0f * to_real(load_whole(at))) *
           ((y ? 1.0f : 4.0f) * (z ? 1.0f : 4.0f) / 216);
  }
  return sum;
}

KERNEL Whole gather_whole(const int32_t *from, Whole index) {
  return (Whole)to_bits(gather((const float *)from, index));
}

KERNEL void scatter_add(int32_t *to, Whole index, Whole amount, Mask active) {
  active &= amount != 0;
  for (int lane = 0; lane < LANES; lane++)
    if (LANE(active, lane)) atomic_add(to + LANE(index, lane), LANE(amount, lane));
}
