// The D3Q19 velocity set, and populations as a function of their first ten moments.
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

KERNEL float direction_weight(int direction) {
  return direction == 0 ? 1 / 3.0f : direction <= 6 ? 1 / 18.0f : 1 / 36.0f;
}

// Moments, scaled so that a population is a plain signed sum of them. With density rho, momentum j
// and momentum flux P (less the pressure rho / 3):
enum {
  MOMENT_BASE,       // rho - 1.5 trace(P), less a constant of the caller's choice
  MOMENT_FLOW,       // 3 j, per axis
  MOMENT_NORMAL = 4, // 4.5 Pxx, Pyy, Pzz
  MOMENT_SHEAR = 7,  // 9 Pyz, Pxz, Pxy
  MOMENT_COUNT = 10,
};

// The sign is known when compiling, so this is one addition, one subtraction or nothing.
KERNEL Real add_signed(Real sum, int sign, Real term) {
  return sign > 0 ? sum + term : sign < 0 ? sum - term : sum;
}

KERNEL int shear_sign(int direction, int axis) {
  return direction_step(direction, (axis + 1) % 3) * direction_step(direction, (axis + 2) % 3);
}

KERNEL Real population(const Real moments[MOMENT_COUNT], int direction) {
  Real sum = moments[MOMENT_BASE];
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    const int step = direction_step(direction, axis);
    sum = add_signed(sum, step * step, moments[MOMENT_NORMAL + axis]);
    sum = add_signed(sum, step, moments[MOMENT_FLOW + axis]);
    sum = add_signed(sum, shear_sign(direction, axis), moments[MOMENT_SHEAR + axis]);
  }
  return sum * direction_weight(direction);
}

// The moments of the equilibrium. `base` is the density less the caller's constant.
KERNEL void equilibrium(Real base, Real density, const Real velocity[3],
                        Real moments[MOMENT_COUNT]) {
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    moments[MOMENT_FLOW + axis] = 3.0f * (density * velocity[axis]);
    moments[MOMENT_NORMAL + axis] = 1.5f * (moments[MOMENT_FLOW + axis] * velocity[axis]);
    moments[MOMENT_SHEAR + axis] =
        9.0f * density * velocity[(axis + 1) % 3] * velocity[(axis + 2) % 3];
  }
  moments[MOMENT_BASE] =
      base - (moments[MOMENT_NORMAL] + moments[MOMENT_NORMAL + 1] + moments[MOMENT_NORMAL + 2]) *
                 (1 / 3.0f);
}
