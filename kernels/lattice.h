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
  const float *lift;  // upward force on each cell
  const float *swell; // the density that burning adds to each
  const float
      *sponge; // how far each cell is drawn to the ambient state in a step; 1 holds it there
  const int32_t *walls; // a solid cell keeps its moments, so its momentum moves the wall
  size_t stride;
  int row, plane; // cells from one y to the next, and from one z to the next
  float relaxation_time, smagorinsky;
  float ambient[MOMENT_COUNT];
} LatticeStep;

KERNEL Real stored_population(const LatticeStep *job, int cell, int direction) {
  Real moments[MOMENT_COUNT];
  UNROLL
  for (int moment = 0; moment < MOMENT_COUNT; moment++)
    moments[moment] = load(job->from + moment * job->stride + cell);
  return population(moments, direction);
}

KERNEL Real arriving_population(const LatticeStep *job, int cell, int direction, Whole walls,
                                bool near_wall) {
  const int source = cell - direction_offset(direction, job->row, job->plane);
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

KERNEL RawMoments stream(const LatticeStep *job, int cell, Whole walls, bool near_wall) {
  RawMoments raw;
  raw.excess = stored_population(job, cell, 0);
  // Adding to minus zero changes nothing, so the compiler drops each sum's first addition.
  UNROLL
  for (int axis = 0; axis < 3; axis++)
    raw.momentum[axis] = raw.normal[axis] = raw.shear[axis] = real(-0.0f);
  UNROLL
  for (int pair = 0; pair < DIRECTION_PAIRS; pair++) {
    const int direction = 2 * pair + 1;
    const Real along = arriving_population(job, cell, direction, walls, near_wall);
    const Real against = arriving_population(job, cell, direction + 1, walls, near_wall);
    const Real sum = along + against, difference = along - against;
    raw.excess += sum;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
      const int step = direction_step(direction, axis);
      raw.momentum[axis] = add_signed(raw.momentum[axis], step, difference);
      raw.normal[axis] = add_signed(raw.normal[axis], step * step, sum);
      raw.shear[axis] = add_signed(raw.shear[axis], shear_sign(direction, axis), sum);
    }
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
  cell.stress_squared = real(-0.0f);
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    cell.normal[axis] -= mean;
    cell.stress_squared +=
        cell.normal[axis] * cell.normal[axis] + 2.0f * (cell.shear[axis] * cell.shear[axis]);
  }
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

KERNEL void store_cell(const LatticeStep *job, int index, const CellState *cell, Real surviving) {
  Real moments[MOMENT_COUNT];
  equilibrium(cell->excess, 1.0f + cell->excess, cell->velocity, moments);
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    moments[MOMENT_NORMAL + axis] += 4.5f * surviving * cell->normal[axis];
    moments[MOMENT_SHEAR + axis] += 9.0f * surviving * cell->shear[axis];
  }
  const Mask solid = (load_whole(job->walls + index) & WALL_SOLID) != 0;
  const Real sponge = load(job->sponge + index), rest = 1.0f - sponge;
  UNROLL
  for (int moment = 0; moment < MOMENT_COUNT; moment++)
    moments[moment] = moments[moment] * rest + job->ambient[moment] * sponge;
  if (any_lane(solid)) {
    UNROLL
    for (int moment = 0; moment < MOMENT_COUNT; moment++)
      moments[moment] =
          choose(solid, load(job->from + moment * job->stride + index), moments[moment]);
  }
  UNROLL
  for (int moment = 0; moment < MOMENT_COUNT; moment++)
    store(job->to + moment * job->stride + index, moments[moment]);
}

// Twenty streams at once are more than a CPU follows by itself.
KERNEL void prefetch_cells(const LatticeStep *job, int index) {
  UNROLL
  for (int moment = 0; moment < MOMENT_COUNT; moment++) {
    prefetch(job->from + moment * job->stride + index + job->plane + job->row);
    prefetch(job->to + moment * job->stride + index);
  }
}

// A cell's update is one long chain of dependent operations. A CPU runs each link for a batch of
// vectors before the next, so that it has others to work on while it waits.
enum { LATTICE_BATCH = LANES > 1 ? 4 : 1, LATTICE_WIDTH = LATTICE_BATCH * LANES };

KERNEL void lattice_step(const LatticeStep *job, int first) {
  RawMoments raw[LATTICE_BATCH];
  CellState cells[LATTICE_BATCH];
  Real surviving[LATTICE_BATCH];
  for (int item = 0; item < LATTICE_BATCH; item++) {
    const int index = first + item * LANES;
    if (LANES > 1 && index % WIDEST_LANES == 0) prefetch_cells(job, index + 128);
    const Whole walls = load_whole(job->walls + index);
    raw[item] =
        any_lane(walls != 0) ? stream(job, index, walls, true) : stream(job, index, walls, false);
  }
  for (int item = 0; item < LATTICE_BATCH; item++)
    cells[item] = analyse(job, &raw[item], load(job->lift + first + item * LANES),
                          load(job->swell + first + item * LANES));
  for (int item = 0; item < LATTICE_BATCH; item++)
    surviving[item] = surviving_stress(job, &cells[item]);
  for (int item = 0; item < LATTICE_BATCH; item++)
    store_cell(job, first + item * LANES, &cells[item], surviving[item]);
}
