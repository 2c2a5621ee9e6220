// What passes between particles and the lattice: heat goes in, and velocity and warmth come out.
#pragma once
#include "grid.h"
#include "noise.h"

// Deposits are integers, in these steps of one cell's worth.
#define DEPOSIT_UNIT (1.0f / 1048576)
// Warmth is the rise in temperature over that of the cold air, 293 K. This much leaves no oxygen.
#define FLAME_WARMTH 4.5f
#define FASTEST_CELLS 0.42f // a step of the lattice

#define HOT_VISCOSITY_M2_PER_S 6e-5

// The open sides are a sponge that eases the air to the wind.
enum { SPONGE_CELLS = 5 };

typedef struct {
  Grid grid;
  const float *flow; // three arrays of the gas's velocity
  const float *warmth;
  const int32_t *walls;
  int32_t *heat;
  int32_t *thrown; // velocity times weight, for each axis, then weight; NULL if nothing is thrown
  int32_t *sparks; // the last step at which a hot ember landed
  size_t stride;
  int step;
  float m_per_s;     // of one unit of `flow`
  float floor_cells; // how near the bottom the air is read
} AirField;

typedef struct {
  Whole nearest;
  Real weight[3], slope[3]; // of the cell before, the nearest and the one after
} Spline;

// A quadratic B-spline, whose gradient is continuous. In the sponge and beyond, it reads the last
// free air, so whatever leaves the lattice carries on as it was going.
KERNEL Spline air_spline(const AirField *air, int axis, Real position_m) {
  const Real place = (position_m - air->grid.corner_m[axis]) * air->grid.cells_per_m;
  const Real inside =
      clamp(place, axis == 2 ? air->floor_cells : SPONGE_CELLS - 2,
            (float)(air->grid.cells[axis] - (axis == 2 ? SPONGE_CELLS + 2 : SPONGE_CELLS - 1)));
  const Real centre = nearest(inside), offset = inside - centre;
  const Real before = 0.5f - offset, after = 0.5f + offset;
  const Real per_m = only(inside == place, real(air->grid.cells_per_m));
  const Spline spline = {to_whole(centre),
                         {0.5f * before * before, 0.75f - offset * offset, 0.5f * after * after},
                         {-before * per_m, -2.0f * offset * per_m, after * per_m}};
  return spline;
}

KERNEL Real weigh(const Real weight[3], const Real value[3]) {
  return weight[0] * value[0] + weight[1] * value[1] + weight[2] * value[2];
}

KERNEL Real air_component(const AirField *air, int axis, const Spline splines[3], Whole corner,
                          Vector *gradient) {
  const int row = air->grid.cells[0], plane = row * air->grid.cells[1];
  Real value[3], along_x[3], along_y[3];
  UNROLL
  for (int z = 0; z < 3; z++) {
    Real row_value[3], row_slope[3];
    UNROLL
    for (int y = 0; y < 3; y++) {
      Real taps[4];
      gather_four(air->flow + axis * air->stride + (z * plane + y * row), corner, taps);
      row_value[y] = weigh(splines[0].weight, taps);
      row_slope[y] = weigh(splines[0].slope, taps);
    }
    value[z] = weigh(splines[1].weight, row_value);
    along_x[z] = weigh(splines[1].weight, row_slope);
    along_y[z] = weigh(splines[1].slope, row_value);
  }
  *gradient = scale(vector(weigh(splines[2].weight, along_x), weigh(splines[2].weight, along_y),
                           weigh(splines[2].slope, value)),
                    real(air->m_per_s));
  return weigh(splines[2].weight, value) * air->m_per_s;
}

LONG_KERNEL Flow air_sample(const AirField *air, Vector at) {
  const Spline splines[3] = {air_spline(air, 0, at.x), air_spline(air, 1, at.y),
                             air_spline(air, 2, at.z)};
  const Whole corner =
      grid_cell(&air->grid, splines[0].nearest - 1, splines[1].nearest - 1, splines[2].nearest - 1);
  Flow flow;
  flow.velocity.x = air_component(air, 0, splines, corner, &flow.x_gradient);
  flow.velocity.y = air_component(air, 1, splines, corner, &flow.y_gradient);
  flow.velocity.z = air_component(air, 2, splines, corner, &flow.z_gradient);
  return flow;
}

// `volume_m3` is a concentration times a volume.
KERNEL Whole deposit_units(const AirField *air, Real volume_m3) {
  const float per_m = air->grid.cells_per_m;
  return to_whole(nearest(clamp(volume_m3 * (per_m * per_m * per_m / DEPOSIT_UNIT), -1e5f, 1e5f)));
}
