// Marks the lattice's cells that objects fill, and the links that those block.
#pragma once
#include "grid.h"
#include "lattice.h"
#include "solid.h"

typedef struct {
  Grid grid;
  Solids solids;
  bool grounded;            // the lowest plane of cells is the ground
  float cells_per_travel_m; // turns a solid's travel into the lattice's velocity
  int32_t *filled, *walls;
  float *moments;
  size_t stride;
} WallJob;

// A cell is filled if the surface passes through it, so that sheets block too, or if it has the
// inside of the surface both above and below it.
KERNEL Mask solid_fills(const Solid *solid, Vector own, float cell_m) {
  if (!solid->box_count) return own.z < 0.0f;
  const Vector low = subtract(own, vector_of(solid->boxes->low_m)),
               high = subtract(vector_of(solid->boxes->high_m), own);
  const Mask near = minimum(minimum(minimum(low.x, low.y), minimum(high.x, high.y)),
                            minimum(low.z, high.z)) > -cell_m;
  Mask filled = whole(0), inside = near;
  for (int ray = 0; ray < 5 && any_lane(near); ray++) {
    const bool crossing = ray < 3;
    const Vector way = crossing ? pose_turn_back(&solid->pose, vector(real(ray == 0 ? 1.0f : 0),
                                                                      real(ray == 1 ? 1.0f : 0),
                                                                      real(ray == 2 ? 1.0f : 0)))
                                : vector(real(0.013f), real(0.007f), real(ray == 3 ? 1.0f : -1.0f));
    Hit hit = hit_within(real(crossing ? cell_m : 1e30f));
    const Mask met = solid_trace(solid, add_scaled(own, way, real(crossing ? -0.5f * cell_m : 0)),
                                 way, inside & mask_not(filled), crossing, &hit);
    if (crossing)
      filled |= met;
    else
      inside &= met & (dot(hit.facing, way) > 0.0f);
  }
  return filled | inside;
}

KERNEL void walls_fill(const WallJob *job, int cell) {
  const Vector place = grid_place_of(&job->grid, cell + lane_index()),
               at = grid_position_m(&job->grid, place);
  Mask filled = place.z < (job->grounded ? 0.5f : -1.0f);
  Vector travel = vector(real(0), real(0), real(0));
  for (int index = 0; index < job->solids.count; index++) {
    const Solid *solid = &job->solids.solids[index];
    const Vector own = pose_place_back(&solid->pose, at);
    const Mask fills = solid_fills(solid, own, 1 / job->grid.cells_per_m);
    travel = choose_vector(fills, solid_travel(solid, own), travel);
    filled |= fills;
  }
  store_whole(job->filled + cell, choose_whole(filled, whole(WALL_SOLID), whole(0)));
  if (!any_lane(filled)) return;
  travel = scale(travel, real(job->cells_per_travel_m));
  travel = scale(travel, 0.3f / maximum_of(length(travel), 0.3f)); // a jump is no gale
  const Real velocity[3] = {travel.x, travel.y, travel.z};
  Real moments[MOMENT_COUNT];
  equilibrium(real(0), real(1), velocity, moments);
  for (int moment = 0; moment < MOMENT_COUNT; moment++) {
    float *to = job->moments + moment * job->stride + cell;
    store(to, choose(filled, moments[moment], load(to)));
  }
}

KERNEL void walls_link(const WallJob *job, int cell) {
  const int row = job->grid.cells[0], plane = row * job->grid.cells[1];
  Whole walls = whole(0);
  UNROLL
  for (int direction = 0; direction < DIRECTIONS; direction++)
    walls |= load_whole(job->filled + (cell - direction_offset(direction, row, plane)))
             << direction;
  store_whole(job->walls + cell, choose_whole((walls & 1) != 0, whole(WALL_SOLID), walls));
}
