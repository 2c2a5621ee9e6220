// What passes between particles and the lattice: heat goes in as lift, and velocity comes out.
#pragma once
#include "d3q19.h"
#include "noise.h"

// Heat is deposited in these steps of one cell's worth, as integers.
#define HEAT_UNIT (1.0f / 65536)

typedef struct {
  const float *flow; // the three MOMENT_FLOW arrays
  int32_t *heat;
  size_t stride;
  int cells[3];
  float corner_m[3]; // the centre of cell 0
  float cells_per_m;
  float m_per_s; // of one unit of `flow`
} AirField;

typedef struct {
  Whole nearest;
  Real weight[3], slope[3]; // of the cell before, the nearest and the one after
} Spline;

// A quadratic B-spline, whose gradient is continuous. Outside the lattice it reads the edge.
KERNEL Spline air_spline(const AirField *air, int axis, Real position_m) {
  const Real place = (position_m - air->corner_m[axis]) * air->cells_per_m;
  const Real inside = clamp(place, 0.501f, (float)air->cells[axis] - 1.501f);
  const Real centre = nearest(inside), offset = inside - centre;
  const Real before = 0.5f - offset, after = 0.5f + offset;
  const Real per_m = only(inside == place, real(air->cells_per_m));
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
  const int row = air->cells[0], plane = row * air->cells[1];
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

KERNEL Whole air_cell(const AirField *air, Whole x, Whole y, Whole z) {
  return (z * air->cells[1] + y) * air->cells[0] + x;
}

KERNEL Flow air_sample(const AirField *air, Vector at) {
  const Spline splines[3] = {air_spline(air, 0, at.x), air_spline(air, 1, at.y),
                             air_spline(air, 2, at.z)};
  const Whole corner =
      air_cell(air, splines[0].nearest - 1, splines[1].nearest - 1, splines[2].nearest - 1);
  Flow flow;
  flow.velocity.x = air_component(air, 0, splines, corner, &flow.x_gradient);
  flow.velocity.y = air_component(air, 1, splines, corner, &flow.y_gradient);
  flow.velocity.z = air_component(air, 2, splines, corner, &flow.z_gradient);
  return flow;
}

// `amount` is a concentration times a volume in cubic metres.
KERNEL void air_deposit(const AirField *air, Vector at, Real amount, Mask active) {
  const Whole cell = air_cell(air, air_spline(air, 0, at.x).nearest,
                              air_spline(air, 1, at.y).nearest, air_spline(air, 2, at.z).nearest);
  const float units_per_m3 = air->cells_per_m * air->cells_per_m * air->cells_per_m / HEAT_UNIT;
  const Whole units = to_whole(clamp(amount * units_per_m3, 0, 1e6f) + 0.5f);
  const Mask adds = active & (units > 0);
  for (int lane = 0; lane < LANES; lane++)
    if (LANE(adds, lane)) atomic_add(air->heat + LANE(cell, lane), LANE(units, lane));
}

typedef struct {
  AirField air;
  float *lift;
  float full_lift;   // in lattice units
  float half_heat;   // the concentration that gives half of it
  int32_t *unstable; // counts the cells whose air has outrun the lattice
} AirLift;

// Smooths the deposits and turns them into lift, which saturates as hot gas cannot weigh nothing.
KERNEL void air_lift(const AirLift *job, int cell) {
  const AirField *air = &job->air;
  const int row = air->cells[0], plane = row * air->cells[1];
  Real heat = real(0), flow_squared = real(0);
  UNROLL
  for (int index = 0; index < 9; index++) {
    const int y = index % 3 - 1, z = index / 3 - 1;
    const int32_t *at = air->heat + (cell + z * plane + y * row);
    const Whole sum = load_whole(at - 1) + load_whole(at + 1) + 4 * load_whole(at);
    heat += to_real(sum) * ((y ? 1.0f : 4.0f) * (z ? 1.0f : 4.0f) * (HEAT_UNIT / 216));
  }
  store(job->lift + cell, job->full_lift * heat / (heat + job->half_heat));

  for (int axis = 0; axis < 3; axis++) {
    const Real flow = load(air->flow + axis * air->stride + cell);
    flow_squared += flow * flow;
  }
  // The lattice's speed of sound, at which `flow` is sqrt(3). A NaN fails this test too.
  if (any_lane(mask_not(flow_squared < 3.0f))) atomic_add(job->unstable, 1);
}
