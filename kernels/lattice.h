// One step of the air: D3Q19 with a regularised collision and Smagorinsky's eddy viscosity.
//
// After a regularised collision a cell's 19 populations follow from its ten moments, so only those
// are stored, which halves the memory traffic. Units are cells and steps; density is kept less 1.
#pragma once
#include "d3q19.h"

// Bit 0 of a cell's walls marks it solid; bit d, that direction d arrives from a solid cell.
enum { WALL_SOLID = 1 };
// The number of cells is padded to a multiple of this.
enum { LATTICE_PADDING = 64 };

typedef struct {
  const float *from; // moment m of cell c is at [m * stride + c]; padded by a plane each way
  float *to;
  const float *lift;    // upward force on each cell
  const float *swell;   // the density that burning adds to each
  const float *sponge;  // how far each cell is drawn to the wind in a step; 1 holds it there
  const int32_t *walls; // a solid cell keeps its moments, so its momentum moves the wall
  size_t stride;
  int row, plane; // cells from one y to the next, and from one z to the next
  float relaxation_time, smagorinsky;
  float wind[3];
  int first_cell; // of those that this launch steps
} LatticeStep;

KERNEL Real stored_population(const LatticeStep *job, const float *cell, int direction) {
  Real moments[MOMENT_COUNT];
  UNROLL
  for (int moment = 0; moment < MOMENT_COUNT; moment++)
    moments[moment] = load(cell + moment * job->stride);
  return plain_population(moments, direction);
}

KERNEL Real arriving_population(const LatticeStep *job, const float *cell, int direction,
                                Whole walls, bool near_wall) {
  const ptrdiff_t rows_back = direction_step(direction, 1) * (ptrdiff_t)job->row +
                              direction_step(direction, 2) * (ptrdiff_t)job->plane;
  const float *source = pinned(cell - rows_back) - direction_step(direction, 0);
  const Real streamed = stored_population(job, source, direction);
  if (!near_wall) return streamed;
  // Halfway bounce-back, plus the push of a moving wall.
  const int opposite = direction_opposite(direction);
  const Real bounced = stored_population(job, cell, opposite) +
                       (streamed - stored_population(job, source, opposite));
  return choose((walls & 1 << direction) != 0, bounced, streamed);
}

typedef struct {
  Real excess; // density less 1
  Real momentum[3], normal[3], shear[3];
} RawMoments;

// What arrives along a direction and against it.
typedef struct {
  Real sum, difference;
} Opposites;

KERNEL Opposites arriving_pair(const LatticeStep *job, const float *cell, int direction,
                               Whole walls, bool near_wall) {
  const Real along = arriving_population(job, cell, direction, walls, near_wall),
             against = arriving_population(job, cell, direction + 1, walls, near_wall);
  const Opposites pair = {along + against, along - against};
  return pair;
}

KERNEL RawMoments stream(const LatticeStep *job, const float *cell, Whole walls, bool near_wall) {
  RawMoments raw;
  Real sums[3];
  UNROLL
  for (int axis = 0; axis < 3; axis++) raw.momentum[axis] = real(-0.0f);
  UNROLL
  for (int plane = 0; plane < 3; plane++) { // xy, xz and yz, each with its two diagonals
    const Opposites rising = arriving_pair(job, cell, 7 + 4 * plane, walls, near_wall),
                    falling = arriving_pair(job, cell, 9 + 4 * plane, walls, near_wall);
    sums[2 - plane] = rising.sum + falling.sum;
    raw.shear[2 - plane] = rising.sum - falling.sum;
    raw.momentum[plane / 2] += rising.difference + falling.difference;
    raw.momentum[plane ? 2 : 1] += rising.difference - falling.difference;
  }
  raw.excess = (24.0f * stored_population(job, cell, 0) + sums[0]) + (sums[1] + sums[2]);
  // Only differences between the normal fluxes are used, so each is less the sum of all diagonals.
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    const Opposites pair = arriving_pair(job, cell, 1 + 2 * axis, walls, near_wall);
    raw.momentum[axis] += 2.0f * pair.difference;
    raw.normal[axis] = 2.0f * pair.sum - sums[axis];
    raw.excess += 2.0f * pair.sum;
  }
  return raw;
}

typedef struct {
  Real excess, velocity[3];
  Real normal[3], shear[3]; // the stress, away from equilibrium
  Real stress_squared, relaxation_time;
} CellState;

KERNEL CellState analyse(const LatticeStep *job, const RawMoments *raw, Real lift, Real swell) {
  CellState cell;
  cell.excess = raw->excess + swell;
  const Real inverse = 1.0f / (1.0f + raw->excess);
  Real speed_squared = real(-0.0f);
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    cell.velocity[axis] = raw->momentum[axis] * inverse;
    speed_squared += cell.velocity[axis] * cell.velocity[axis];
  }
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    cell.normal[axis] = raw->normal[axis] - raw->momentum[axis] * cell.velocity[axis];
    cell.shear[axis] =
        raw->shear[axis] - raw->momentum[(axis + 1) % 3] * cell.velocity[(axis + 2) % 3];
  }
  // The stress's trace is dropped. That is a high bulk viscosity, which damps sound and not eddies.
  const Real mean = (cell.normal[0] + cell.normal[1] + cell.normal[2]) * (1 / 3.0f);
  Real normal_squared = real(-0.0f), shear_squared = real(-0.0f);
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    cell.normal[axis] -= mean;
    normal_squared += cell.normal[axis] * cell.normal[axis];
    shear_squared += cell.shear[axis] * cell.shear[axis];
  }
  cell.stress_squared = normal_squared + 2.0f * shear_squared;
  // Ten moments leave an error like a negative viscosity, which grows with speed. It is harmless
  // below 0.1 cells a step, and is outweighed above.
  const Real haste = maximum_of(speed_squared - 0.01f, 0);
  cell.relaxation_time = job->relaxation_time + haste * (0.15f + 4.0f * haste);
  cell.velocity[2] += lift * inverse;
  return cell;
}

// The share of the stress that survives the collision, with Smagorinsky's eddy viscosity taken to
// first order in the stress.
KERNEL Real surviving_stress(const LatticeStep *job, const CellState *cell) {
  const float eddy =
      6.36396103f * job->smagorinsky * job->smagorinsky / job->relaxation_time; // 9 / sqrt(2)
  return 1.0f - 1.0f / (cell->relaxation_time + eddy * square_root(cell->stress_squared));
}

KERNEL void store_cell(const LatticeStep *job, int index, CellState cell, Real surviving,
                       bool near_wall) {
  const Real sponge = load(job->sponge + index), rest = 1.0f - sponge;
  cell.excess *= rest, surviving *= rest;
  UNROLL
  for (int axis = 0; axis < 3; axis++)
    cell.velocity[axis] = cell.velocity[axis] * rest + job->wind[axis] * sponge;
  Real moments[MOMENT_COUNT];
  stressed_moments(cell.excess, 1.0f + cell.excess, cell.velocity, surviving, cell.normal,
                   cell.shear, moments);
  if (near_wall) {
    const Mask solid = (load_whole(job->walls + index) & WALL_SOLID) != 0;
    const float *from = pinned(job->from + index);
    UNROLL
    for (int moment = 0; moment < MOMENT_COUNT; moment++)
      moments[moment] = choose(solid, load(from + moment * job->stride), moments[moment]);
  }
  float *to = pinned(job->to + index);
  UNROLL
  for (int moment = 0; moment < MOMENT_COUNT; moment++)
    store(to + moment * job->stride, moments[moment]);
}

// A cell's update is one long chain of dependent operations. A CPU runs each link for a batch of
// vectors before the next, so that it has others to work on while it waits.
enum { LATTICE_BATCH = LANES > 1 ? 4 : 1, LATTICE_WIDTH = LATTICE_BATCH * LANES };

KERNEL void step_batch(const LatticeStep *job, int first, bool near_wall) {
  RawMoments raw[LATTICE_BATCH];
  CellState cells[LATTICE_BATCH];
  Real surviving[LATTICE_BATCH];
  for (int item = 0, cell = first; item < LATTICE_BATCH; item++, cell += LANES)
    raw[item] = stream(job, job->from + cell, load_whole(job->walls + cell), near_wall);
  for (int item = 0, cell = first; item < LATTICE_BATCH; item++, cell += LANES)
    cells[item] = analyse(job, &raw[item], load(job->lift + cell), load(job->swell + cell));
  for (int item = 0; item < LATTICE_BATCH; item++)
    surviving[item] = surviving_stress(job, &cells[item]);
  for (int item = 0, cell = first; item < LATTICE_BATCH; item++, cell += LANES)
    store_cell(job, cell, cells[item], surviving[item], near_wall);
}

KERNEL void lattice_step(const LatticeStep *job, int first) {
  first += job->first_cell;
  Whole walls = whole(0);
  for (int cell = first; cell < first + LATTICE_WIDTH; cell += LANES)
    walls |= load_whole(job->walls + cell);
  if (any_lane(walls != 0))
    step_batch(job, first, true);
  else
    step_batch(job, first, false);
}
