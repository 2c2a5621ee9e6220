#include "sim/air.h"

#include "base/memory.h"

#include <stdlib.h>

enum { SPONGE_CELLS = 5, FEWEST_CELLS = 16 };
static const double FULL_LIFT_M_PER_S2 = 13, HALF_LIFT_DENSITY = 0.15;
// Nearly no viscosity of its own: the eddy viscosity does the damping.
static const float RELAXATION_TIME = 0.5002f;

void air_claim_merge(AirClaim *claim, const AirClaim *other) {
  if (other->cell_m == 0) return;
  if (claim->cell_m == 0) *claim = *other;
  for (int axis = 0; axis < 3; axis++) {
    claim->low_m[axis] = fmin(claim->low_m[axis], other->low_m[axis]);
    claim->high_m[axis] = fmax(claim->high_m[axis], other->high_m[axis]);
  }
  claim->cell_m = fmin(claim->cell_m, other->cell_m);
  claim->step_s = fmin(claim->step_s, other->step_s);
  claim->warm_up_s = fmax(claim->warm_up_s, other->warm_up_s);
  claim->top_speed_m_per_s = fmax(claim->top_speed_m_per_s, other->top_speed_m_per_s);
}

// Returns the cell's size, which grows until the lattice is within its budget.
static double lay_out(Air *air, const AirSettings *settings, const AirClaim *claim, bool grounded) {
  double cell_m = claim->cell_m / settings->resolution, cells[3];
  for (;;) {
    for (int axis = 0; axis < 3; axis++) {
      const double low_m = axis == 2 && grounded ? -cell_m : claim->low_m[axis];
      cells[axis] = fmax(ceil((claim->high_m[axis] - low_m) / cell_m), FEWEST_CELLS);
    }
    if (cells[0] * cells[1] * cells[2] <= settings->cell_budget) break;
    cell_m *= 1.02;
  }
  for (int axis = 0; axis < 3; axis++) {
    air->field.cells[axis] = (int)cells[axis];
    air->field.corner_m[axis] =
        (float)((claim->low_m[axis] + claim->high_m[axis] - (cells[axis] - 1) * cell_m) / 2);
  }
  if (grounded) air->field.corner_m[2] = (float)(-cell_m / 2);
  air->cell_count = (int)round_up((size_t)(cells[0] * cells[1] * cells[2]), LATTICE_PADDING);
  return cell_m;
}

// The open sides are a sponge that eases the air to the wind; the outermost cells hold it there.
static float sponge_at(const int cells[3], const int at[3], bool grounded) {
  int margin = SPONGE_CELLS;
  for (int axis = 0; axis < 3; axis++) {
    if (at[axis] < margin && !(axis == 2 && grounded)) margin = at[axis];
    if (cells[axis] - 1 - at[axis] < margin) margin = cells[axis] - 1 - at[axis];
  }
  const float depth = (float)(SPONGE_CELLS - margin) / SPONGE_CELLS;
  return margin <= 0 ? 1 : 0.15f * depth * depth * depth;
}

static int32_t walls_at(int z) {
  int32_t walls = z == 0 ? WALL_SOLID : 0;
  for (int direction = 1; z == 1 && direction < DIRECTIONS; direction++)
    if (direction_step(direction, 2) > 0) walls |= 1 << direction;
  return walls;
}

enum {
  ARRAY_SPONGE = MOMENT_COUNT,
  ARRAY_WALLS,
  ARRAY_LIFT,
  ARRAY_HEAT,
  ARRAY_SPARE,
  ARRAY_COUNT = ARRAY_SPARE + MOMENT_COUNT
};

static void upload_still_air(Air *air, bool grounded) {
  const size_t stride = air->field.stride;
  const int *cells = air->field.cells;
  float *arrays = memory_zeroed(ARRAY_LIFT * stride, sizeof(float), &air->device->error);
  if (!arrays) return;
  for (int cell = 0; cell < air->cell_count; cell++) {
    const int at[3] = {cell % cells[0], cell / cells[0] % cells[1], cell / cells[0] / cells[1]};
    const int32_t walls = grounded ? walls_at(at[2]) : 0;
    for (int moment = 0; moment < MOMENT_COUNT && !(walls & WALL_SOLID); moment++)
      arrays[moment * stride + cell] = air->lattice.ambient[moment];
    arrays[ARRAY_SPONGE * stride + cell] = sponge_at(cells, at, grounded);
    memcpy(&arrays[ARRAY_WALLS * stride + cell], &walls, sizeof walls);
  }
  device_copy(air->device, (float *)air->lattice.from, arrays, ARRAY_LIFT * stride * sizeof(float));
  free(arrays);
}

void air_start(Air *air, Device *device, const AirSettings *settings, const AirClaim *claim) {
  const bool grounded = claim->low_m[2] <= 0 && claim->high_m[2] > 0;
  *air = (Air){.device = device,
               .step_s = claim->step_s,
               .warm_up_s = claim->warm_up_s,
               .ground_m = grounded ? 0 : -FAR_AWAY};
  const double cell_m = lay_out(air, settings, claim, grounded);
  air->lattice_steps =
      (int)ceil(air->step_s * claim->top_speed_m_per_s / (settings->courant * cell_m));
  const double lattice_step_s = air->step_s / air->lattice_steps,
               unit_m_per_s = cell_m / lattice_step_s;

  // Kernels read a plane and a row past each end of an array. The odd number of cache lines keeps
  // the arrays in different cache sets.
  const int row = air->field.cells[0], plane = row * air->field.cells[1];
  const size_t margin = round_up((size_t)plane + row + 4, WIDEST_LANES);
  const size_t stride = round_up(air->cell_count + margin, 1024) + (size_t)3 * WIDEST_LANES;
  float *memory = device_reserve(device, &air->memory,
                                 (WIDEST_LANES + margin + ARRAY_COUNT * stride) * sizeof(float));
  if (!device_ok(device)) return;
  float *arrays = memory + WIDEST_LANES + margin;
  air->field.flow = arrays + MOMENT_FLOW * stride;
  air->field.heat = (int32_t *)(arrays + ARRAY_HEAT * stride);
  air->field.stride = stride;
  air->field.cells_per_m = (float)(1 / cell_m);
  air->field.m_per_s = (float)(unit_m_per_s / 3);
  air->lattice = (LatticeStep){.from = arrays,
                               .to = arrays + ARRAY_SPARE * stride,
                               .lift = arrays + ARRAY_LIFT * stride,
                               .sponge = arrays + ARRAY_SPONGE * stride,
                               .walls = (int32_t *)(arrays + ARRAY_WALLS * stride),
                               .stride = stride,
                               .row = row,
                               .plane = plane,
                               .relaxation_time = RELAXATION_TIME,
                               .smagorinsky = (float)settings->eddy_viscosity};
  air->lift = (AirLift){.lift = arrays + ARRAY_LIFT * stride,
                        .full_lift = (float)(FULL_LIFT_M_PER_S2 * lattice_step_s / unit_m_per_s),
                        .half_heat = (float)HALF_LIFT_DENSITY,
                        .unstable = (int32_t *)memory};
  float wind[3];
  for (int axis = 0; axis < 3; axis++)
    wind[axis] = (float)(settings->wind_m_per_s[axis] / unit_m_per_s);
  equilibrium(0, 1, wind, air->lattice.ambient);
  upload_still_air(air, grounded);
}

void air_step(Air *air) {
  Device *device = air->device;
  air->lift.air = air->field;
  run_air_lift(device, &air->lift, air->cell_count);
  device_clear(device, air->field.heat, air->cell_count * sizeof(int32_t));
  int32_t unstable = 0;
  device_copy(device, &unstable, air->lift.unstable, sizeof unstable);
  if (unstable)
    error_set(&device->error, STATUS_FAILED,
              "the air went unstable: it moved faster than the lattice can follow. Lower "
              "air.courant or raise air.eddy_viscosity");
  for (int step = 0; step < air->lattice_steps; step++) {
    run_lattice_step(device, &air->lattice, air->cell_count);
    float *written = air->lattice.to;
    air->lattice.to = (float *)air->lattice.from;
    air->lattice.from = written;
  }
  air->field.flow = air->lattice.from + MOMENT_FLOW * air->field.stride;
}

void air_stop(Air *air) {
  if (air->device) device_release(air->device, &air->memory);
}
