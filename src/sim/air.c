#include "sim/air.h"

#include "base/memory.h"
#include "sim/weather.h"

#include <stdlib.h>

enum { FEWEST_CELLS = 20 };
// The weight that gas at 1800 K lacks.
static const double FLAME_LIFT_M_PER_S2 = 9.81 * (1 - 293 / 1800.0);

void air_claim_merge(AirClaim *claim, const AirClaim *other) {
  if (other->cell_m == 0) return;
  if (claim->cell_m == 0) *claim = *other;
  for (int axis = 0; axis < 3; axis++) {
    claim->low_m[axis] = fmin(claim->low_m[axis], other->low_m[axis]);
    claim->high_m[axis] = fmax(claim->high_m[axis], other->high_m[axis]);
  }
  claim->throws |= other->throws;
  claim->kindles |= other->kindles;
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
    air->field.grid.cells[axis] = (int)cells[axis];
    air->field.grid.corner_m[axis] =
        (float)((claim->low_m[axis] + claim->high_m[axis] - (cells[axis] - 1) * cell_m) / 2);
  }
  if (grounded) air->field.grid.corner_m[2] = (float)(-cell_m / 2);
  air->field.grid.cells_per_m = (float)(1 / cell_m);
  air->field.floor_cells = grounded ? 0.501f : SPONGE_CELLS - 2;
  air->cell_count = (int)round_up((size_t)(cells[0] * cells[1] * cells[2]), LATTICE_PADDING);
  return cell_m;
}

// The outermost cells hold the air to the wind.
static float sponge_at(const int cells[3], const int at[3], bool grounded) {
  int margin = SPONGE_CELLS;
  for (int axis = 0; axis < 3; axis++) {
    if (at[axis] < margin && !(axis == 2 && grounded)) margin = at[axis];
    if (cells[axis] - 1 - at[axis] < margin) margin = cells[axis] - 1 - at[axis];
  }
  const float depth = (float)(SPONGE_CELLS - margin) / SPONGE_CELLS;
  return margin <= 0 ? 1 : 0.15f * depth * depth * depth;
}

enum {
  ARRAY_SPONGE = MOMENT_COUNT,
  ARRAY_SPARE,
  ARRAY_WARMTH = ARRAY_SPARE + MOMENT_COUNT, // two, in turn
  ARRAY_VELOCITY = ARRAY_WARMTH + 2,
  ARRAY_WALLS = ARRAY_VELOCITY + 3,
  ARRAY_FILLED,
  ARRAY_LIFT,
  ARRAY_SWELL,
  ARRAY_HEAT,
  ARRAY_OPTIONAL // the four of `thrown`, if claimed, then `sparks`
};

static float *array(const Air *air, int index) { return air->arrays + index * air->field.stride; }

static void set_wind(Air *air, const AirSettings *weather) {
  for (int axis = 0; axis < 3; axis++)
    air->lattice.wind[axis] = (float)(weather->wind_m_per_s[axis] / air->unit_m_per_s);
}

static void upload_still_air(Air *air) {
  const size_t stride = air->field.stride;
  const int *cells = air->field.grid.cells;
  float *arrays = memory_zeroed(ARRAY_SPARE * stride, sizeof(float), &air->device->error);
  if (!arrays) return;
  float ambient[MOMENT_COUNT];
  equilibrium(0, 1, air->lattice.wind, ambient);
  for (int cell = 0; cell < air->cell_count; cell++) {
    const int at[3] = {cell % cells[0], cell / cells[0] % cells[1], cell / cells[0] / cells[1]};
    for (int moment = 0; moment < MOMENT_COUNT; moment++)
      arrays[moment * stride + cell] = ambient[moment];
    arrays[ARRAY_SPONGE * stride + cell] = sponge_at(cells, at, air->walls.grounded);
  }
  device_copy(air->device, air->arrays, arrays, ARRAY_SPARE * stride * sizeof(float));
  for (size_t place = 0; place < 3 * stride; place++)
    arrays[place] = air->lattice.wind[place / stride];
  device_copy(air->device, air->draught.velocity, arrays, 3 * stride * sizeof(float));
  free(arrays);
}

// Kernels read a plane and a row past each end of an array. The odd number of cache lines keeps
// the arrays in different cache sets.
static void reserve_arrays(Air *air, const AirClaim *claim) {
  AirField *field = &air->field;
  const int row = field->grid.cells[0], plane = row * field->grid.cells[1];
  const size_t margin = round_up((size_t)plane + row + 4, WIDEST_LANES);
  field->stride = round_up(air->cell_count + margin, 1024) + (size_t)3 * WIDEST_LANES;
  const int sparks = ARRAY_OPTIONAL + 4 * claim->throws;
  float *memory = device_reserve(
      air->device, &air->memory,
      (WIDEST_LANES + margin + (sparks + claim->kindles) * field->stride) * sizeof(float));
  if (!device_ok(air->device)) return;
  air->draught.unstable = (int32_t *)memory;
  air->arrays = memory + WIDEST_LANES + margin;
  field->walls = air->lattice.walls = air->walls.walls = (int32_t *)array(air, ARRAY_WALLS);
  field->flow = air->draught.velocity = array(air, ARRAY_VELOCITY);
  field->heat = (int32_t *)array(air, ARRAY_HEAT);
  field->thrown = claim->throws ? (int32_t *)array(air, ARRAY_OPTIONAL) : NULL;
  field->sparks = claim->kindles ? (int32_t *)array(air, sparks) : NULL;
  air->walls.filled = (int32_t *)array(air, ARRAY_FILLED);
  air->lattice.lift = air->draught.lift = array(air, ARRAY_LIFT);
  air->lattice.swell = air->draught.swell = array(air, ARRAY_SWELL);
  air->lattice.sponge = air->draught.sponge = array(air, ARRAY_SPONGE);
  air->lattice.stride = air->walls.stride = field->stride;
  air->lattice.row = row;
  air->lattice.plane = plane;
}

void air_resume(Air *air) {
  const int steps = air->progress.steps_done;
  const bool swapped = steps % 2 && air->lattice_steps % 2;
  air->lattice.from = air->walls.moments = array(air, swapped ? ARRAY_SPARE : 0);
  air->lattice.to = array(air, swapped ? 0 : ARRAY_SPARE);
  air->field.warmth = array(air, ARRAY_WARMTH + steps % 2);
  air->draught.next_warmth = array(air, ARRAY_WARMTH + 1 - steps % 2);
  air->field.step = steps + 2; // so that a cleared array holds no fresh sparks
}

void air_start(Air *air, Device *device, const Scene *scene, const AirClaim *claim) {
  const AirSettings *settings = &scene->air;
  const bool grounded = claim->low_m[2] <= 0 && claim->high_m[2] > 0;
  *air = (Air){.device = device,
               .scene = scene,
               .step_s = claim->step_s,
               .warm_up_s = claim->warm_up_s,
               .ground_m = grounded ? 0 : -FAR_AWAY};
  const double cell_m = lay_out(air, settings, claim, grounded);
  double top_speed_m_per_s = claim->top_speed_m_per_s;
  for (const Object *object = scene->objects; object < scene->objects + scene->object_count;
       object++)
    if (object->collides)
      top_speed_m_per_s = fmax(top_speed_m_per_s, fmin(1.5 * object_top_speed(scene, object),
                                                       4 * claim->top_speed_m_per_s));
  air->lattice_steps = (int)ceil(air->step_s * top_speed_m_per_s / (settings->courant * cell_m));
  const double lattice_step_s = air->step_s / air->lattice_steps,
               conduction_per_s = HOT_VISCOSITY_M2_PER_S / (cell_m * cell_m);
  air->unit_m_per_s = cell_m / lattice_step_s;
  air->field.m_per_s = (float)air->unit_m_per_s;
  // Only a candle feels the air's own viscosity. The eddy viscosity does the rest of the damping.
  air->lattice = (LatticeStep){.relaxation_time =
                                   (float)(0.5 + fmax(3 * conduction_per_s * lattice_step_s, 2e-4)),
                               .smagorinsky = (float)settings->eddy_viscosity};
  air->draught =
      (Draught){.lattice_steps = (float)air->lattice_steps,
                .conduction = (float)fmin(conduction_per_s * air->step_s, 0.08),
                .full_lift = (float)(FLAME_LIFT_M_PER_S2 * lattice_step_s / air->unit_m_per_s),
                .swell_per_heat = (float)(settings->expansion / 2 / air->lattice_steps)};
  air->walls = (WallJob){.grid = air->field.grid,
                         .grounded = grounded,
                         .cells_per_travel_m = (float)(1 / (cell_m * air->lattice_steps))};
  reserve_arrays(air, claim);
  if (!device_ok(device)) return;
  air_resume(air);
  const AirSettings weather = weather_at(scene, -ceil(air->warm_up_s / air->step_s) * air->step_s);
  set_wind(air, &weather);
  upload_still_air(air);
}

void air_block(Air *air, const SolidSet *colliders) {
  air->walls.solids = colliders->solids;
  run_walls_fill(air->device, &air->walls, air->cell_count);
  run_walls_link(air->device, &air->walls, air->cell_count);
}

static void set_weather(Air *air, double time_s) {
  const AirSettings before = weather_at(air->scene, time_s),
                    weather = weather_at(air->scene, time_s + air->step_s);
  const Grid *grid = &air->field.grid;
  Draught *draught = &air->draught;
  set_wind(air, &weather);
  draught->vortex_speed = (float)(weather.vortex_m_per_s / air->unit_m_per_s);
  draught->vortex_radius = (float)weather.vortex_radius_m * grid->cells_per_m;
  draught->vortex_pull =
      (float)fmin(1.5 * air->step_s * fabs(weather.vortex_m_per_s) / weather.vortex_radius_m, 0.5);
  draught->blows = air->field.thrown || draught->vortex_pull > 0;
  for (int axis = 0; axis < 3; axis++) {
    air->progress.drift_m[axis] += weather.wind_m_per_s[axis] * air->step_s;
    draught->gust[axis] =
        (float)((weather.wind_m_per_s[axis] - before.wind_m_per_s[axis]) / air->unit_m_per_s);
    draught->blows |= draught->gust[axis] != 0;
  }
  for (int axis = 0; axis < 2; axis++) {
    draught->wind[axis] = air->lattice.wind[axis];
    draught->vortex_centre[axis] =
        ((float)weather.vortex_centre_m[axis] - grid->corner_m[axis]) * grid->cells_per_m;
  }
}

// Each step follows the one before at a plane's distance, while its cells are still in the cache.
// That distance also keeps it from overwriting what the one before has yet to read.
void air_run_lattice(Air *air) {
  LatticeStep job = air->lattice;
  float *const arrays[2] = {(float *)job.from, job.to};
  const int lag = (int)round_up((size_t)job.plane + job.row + 1, LATTICE_PADDING),
            window = air->device->cached_cells ? air->device->cached_cells
                                               : air->cell_count + air->lattice_steps * lag;
  for (int front = 0; front < air->cell_count + air->lattice_steps * lag; front += window)
    for (int step = 0; step < air->lattice_steps; step++) {
      const int start = front - step * lag,
                end = start + window < air->cell_count ? start + window : air->cell_count;
      job.from = arrays[step % 2], job.to = arrays[1 - step % 2];
      job.first_cell = start > 0 ? start : 0;
      if (end > job.first_cell) run_lattice_step(air->device, &job, end - job.first_cell);
    }
  air->lattice.from = arrays[air->lattice_steps % 2];
  air->lattice.to = arrays[1 - air->lattice_steps % 2];
}

void air_step(Air *air, double time_s) {
  Device *device = air->device;
  if (!device_ok(device)) return;
  set_weather(air, time_s);
  air_run_lattice(air);
  air->draught.moments = (float *)air->lattice.from;
  air->draught.air = air->field;
  run_air_draught(device, &air->draught, air->cell_count);
  device_clear(device, air->field.heat,
               (air->field.thrown ? 5 : 1) * air->field.stride * sizeof(int32_t));
  int32_t unstable = 0;
  device_copy(device, &unstable, air->draught.unstable, sizeof unstable);
  if (unstable)
    error_set(&device->error, STATUS_FAILED,
              "the air went unstable: it moved faster than the lattice can follow. Lower "
              "air.courant or raise air.eddy_viscosity");
  air->progress.steps_done++;
  air_resume(air);
}

void air_stop(Air *air) {
  if (air->device) device_release(air->device, &air->memory);
}
