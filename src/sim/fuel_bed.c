#include "sim/fuel_bed.h"

#include "base/memory.h"
#include "shapes/mesh_building.h"

#include <stdlib.h>

// The cells beside each site hold fuel too, so that the renderer can read the char smoothly.
static int mark_cells(const Grid *grid, const Rows *sites, bool *fuelled) {
  int count = 0;
  for (int site = 0; site < sites->count; site++) {
    Vector past;
    const int corner =
        grid_corner(grid, grid_place(grid, row_load_vector(sites, SITE_POSITION, site)), &past);
    for (int near = 0; near < 8; near++) {
      bool *cell = &fuelled[corner + grid_cell(grid, near & 1, near >> 1 & 1, near >> 2)];
      count += !*cell;
      *cell = true;
    }
  }
  return count;
}

static void light_first(const FuelBed *bed, const Source *source, const Rows *rows) {
  const double *from_m = source->settings->spread_from_m, start_s = fmax(source->start_s, -1e9);
  const Pose pose = source_pose(source, start_s);
  int first = 0;
  float least = INFINITY;
  for (int index = 0; index < rows->count; index++) {
    const Vector at = pose_place(
        &pose, grid_position_m(&bed->grid,
                               grid_place_of(&bed->grid, (int)row_load(rows, BED_CELL, index))));
    const float remoteness =
        isnan(from_m[0])
            ? at.z + 0.01f * length(subtract(at, vector_of(pose.centre_m)))
            : length(subtract(at, vector((float)from_m[0], (float)from_m[1], (float)from_m[2])));
    if (remoteness < least) least = remoteness, first = index;
    row_store(rows, BED_LIT, index, source->spread_m_per_s > 0 ? UNLIT_S : (float)start_s);
  }
  if (source->settings->lit) row_store(rows, BED_LIT, first, (float)start_s);
}

void fuel_bed_start(FuelBed *bed, MethodState *state, const Source *source, const Rows *sites) {
  Device *device = state->device;
  bed->grid = fuel_grid(source->low_m, source->high_m);
  bed->crossing_s = (float)(1 / (bed->grid.cells_per_m * fmax(source->spread_m_per_s, 1e-9)));
  bed->catch_s = (float)(8 * bed->crossing_s);
  const size_t cells = round_up((size_t)grid_count(&bed->grid), WIDEST_LANES);
  bool *fuelled = memory_zeroed(cells, sizeof *fuelled, &device->error);
  const int count = fuelled ? mark_cells(&bed->grid, sites, fuelled) : 0;
  const size_t stride = particles_stride(count),
               bytes = (cells + BED_ROWS * stride) * sizeof(float);
  float *values = memory_zeroed(bytes, 1, &device->error),
        *there = device_reserve(device, &state->memory, bytes);
  if (fuelled && values && device_ok(device)) {
    const Rows rows = {values + cells, stride, count};
    size_t index = 0;
    for (size_t cell = 0; cell < cells; cell++) {
      values[cell] = UNLIT_S;
      if (fuelled[cell]) rows.values[index++] = (float)cell;
    }
    for (; index < stride; index++)
      rows.values[index] = rows.values[0]; // spare lanes read real cells
    light_first(bed, source, &rows);
    device_copy(device, there, values, bytes);
    bed->lit_s = there;
    bed->rows = (Rows){there + cells, stride, count};
    run_bed_settle(device, bed, count);
  }
  free(values);
  free(fuelled);
}

void fuel_bed_step(FuelBed *bed, MethodState *state, const Pose *pose) {
  bed->pose = *pose;
  bed->air = state->air->field;
  vector_store(pose_turn_back(pose, vector(0, 0, 1)), bed->up);
  // The front moves at most a cell each time.
  for (int left = (int)fminf(5 * bed->step_s / bed->crossing_s, 15); left >= 0; left--) {
    run_bed_spread(state->device, bed, bed->rows.count);
    run_bed_settle(state->device, bed, bed->rows.count);
  }
}
