// The D3Q19 velocity set, and the 19 populations that follow from ten moments.
#pragma once
#include "lanes.h"

// Direction 0 rests. Directions 2p + 1 and 2p + 2 are opposites.
enum { DIRECTIONS = 19, DIRECTION_PAIRS = 9 };

KERNEL int direction_step(int direction, int axis) {
  static const int pairs[DIRECTION_PAIRS][3] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                                {1, 1, 0},  {1, -1, 0}, {1, 0, 1},
                                                {1, 0, -1}, {0, 1, 1},  {0, 1, -1}};
  if (direction == 0) return 0;
  return (direction % 2 ? 1 : -1) * pairs[(direction - 1) / 2][axis];
}

// In cells of an array whose rows and planes are so long.
KERNEL int direction_offset(int direction, int row, int plane) {
  return direction_step(direction, 0) + direction_step(direction, 1) * row +
         direction_step(direction, 2) * plane;
}

KERNEL int direction_opposite(int direction) {
  return direction == 0 ? 0 : direction % 2 ? direction + 1 : direction - 1;
}

// With its vertical part reversed.
KERNEL int direction_mirrored(int direction) {
  if (direction_step(direction, 2) == 0) return direction;
  return direction <= 6             ? direction_opposite(direction)
         : (direction - 11) % 4 < 2 ? direction + 2
                                    : direction - 2;
}

// The first ten moments, mixed so that a population is the sum of two or three of them. With
// density rho, momentum j and momentum flux P (less the pressure rho / 3):
enum {
  MOMENT_BASE,      // rho / 72 - trace(P) / 48, less a constant of the caller's choice
  MOMENT_AXIS,      // the base + Pxx / 8 + jx / 12, then with - jx / 12; then the same for y and z
  MOMENT_SHEAR = 7, // Pyz / 4, Pxz / 4, Pxy / 4
  MOMENT_COUNT = 10,
};

KERNEL int moment_along(int axis, int step) { return MOMENT_AXIS + 2 * axis + (step < 0); }

KERNEL Real momentum_of(Real along, Real against) { return 6.0f * (along - against); }

KERNEL int shear_sign(int direction, int axis) {
  return direction_step(direction, (axis + 1) % 3) * direction_step(direction, (axis + 2) % 3);
}

// A population over its weight, where a diagonal's is 1, an axis's 2 and that at rest 24.
KERNEL Real plain_population(const Real moments[MOMENT_COUNT], int direction) {
  // Adding to minus zero changes nothing, so the compiler drops the addition.
  Real sum = direction <= 6 ? moments[MOMENT_BASE] : real(-0.0f);
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    const int step = direction_step(direction, axis);
    if (step) sum += moments[moment_along(axis, step)];
    if (shear_sign(direction, axis))
      sum += (float)shear_sign(direction, axis) * moments[MOMENT_SHEAR + axis];
  }
  return sum;
}

KERNEL Real population(const Real moments[MOMENT_COUNT], int direction) {
  return plain_population(moments, direction) * (direction == 0   ? 24.0f
                                                 : direction <= 6 ? 2.0f
                                                                  : 1.0f);
}

// The moments of the equilibrium, with `share` of a traceless stress added. `base` is the density
// less the caller's constant.
KERNEL void stressed_moments(Real base, Real density, const Real velocity[3], Real share,
                             const Real normal[3], const Real shear[3],
                             Real moments[MOMENT_COUNT]) {
  Real squared[3];
  UNROLL
  for (int axis = 0; axis < 3; axis++) squared[axis] = velocity[axis] * velocity[axis];
  moments[MOMENT_BASE] =
      base * (1 / 72.0f) - density * (1 / 48.0f) * (squared[0] + squared[1] + squared[2]);
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    const Real flow = density * (1 / 12.0f) * velocity[axis],
               even = moments[MOMENT_BASE] +
                      (0.125f * density * squared[axis] + 0.125f * share * normal[axis]);
    moments[moment_along(axis, 1)] = even + flow;
    moments[moment_along(axis, -1)] = even - flow;
    moments[MOMENT_SHEAR + axis] =
        0.25f * density * (velocity[(axis + 1) % 3] * velocity[(axis + 2) % 3]) +
        0.25f * share * shear[axis];
  }
}

KERNEL void equilibrium(Real base, Real density, const Real velocity[3],
                        Real moments[MOMENT_COUNT]) {
  stressed_moments(base, density, velocity, real(0), velocity, velocity, moments);
}
