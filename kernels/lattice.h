// One step of the air: D3Q19 with a regularised collision and Smagorinsky's eddy viscosity.
//
// After a regularised collision a cell's 19 populations follow from its ten moments, so only those
// are stored, which halves the memory traffic. Units are cells and steps; density is kept less 1.
#pragma once
#include "d3q19.h"

// Bit 0 of a cell's walls marks it solid; bit d, that direction d arrives from a solid cell.
enum { WALL_SOLID = 1 };

typedef struct {
  const float *from;    // moment m of cell c is at [m * stride + c]; padded by a plane each way
  float *to;
  const float *lift;    // upward force on each cell
  const float *sponge;  // how far each cell is drawn to the ambient state in a step; 1 holds it there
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
  const int source = cell - direction_step(direction, 0) - direction_step(direction, 1) * job->row -
                     direction_step(direction, 2) * job->plane;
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

KERNEL void collide(const LatticeStep *job, RawMoments raw, Real lift, Real moments[MOMENT_COUNT]) {
  const Real density = 1.0f + raw.excess, inverse = 1.0f / density;
  Real velocity[3], normal[3], shear[3];
  UNROLL
  for (int axis = 0; axis < 3; axis++) velocity[axis] = raw.momentum[axis] * inverse;
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    normal[axis] = raw.normal[axis] - raw.momentum[axis] * velocity[axis];
    shear[axis] = raw.shear[axis] - raw.momentum[(axis + 1) % 3] * velocity[(axis + 2) % 3];
  }
  // The stress's trace is dropped. That is a high bulk viscosity, which damps sound and not eddies.
  const Real mean = (normal[0] + normal[1] + normal[2]) * (1 / 3.0f);
  Real stress_squared = real(-0.0f);
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    normal[axis] -= mean;
    stress_squared += normal[axis] * normal[axis] + 2.0f * (shear[axis] * shear[axis]);
  }
  // Ten moments leave an error like a negative viscosity, which grows with speed. It is harmless
  // below 0.2 cells a step, and is outweighed above.
  const Real haste = maximum_of(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2] - 0.04f, 0);
  const Real tau = job->relaxation_time + 10.0f * haste * haste;
  const float eddy = 25.4558441f * job->smagorinsky * job->smagorinsky; // 18 sqrt(2) C^2
  const Real twice_tau = tau + square_root(tau * tau + eddy * square_root(stress_squared) * inverse);
  const Real kept = 4.5f - 9.0f / twice_tau;

  velocity[2] += lift * inverse;
  equilibrium(raw.excess, density, velocity, moments);
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    moments[MOMENT_NORMAL + axis] += kept * normal[axis];
    moments[MOMENT_SHEAR + axis] += (kept + kept) * shear[axis];
  }
}

KERNEL void lattice_step(const LatticeStep *job, int cell) {
  const Whole walls = load_whole(job->walls + cell);
  const bool near_wall = any(walls != 0);
  const RawMoments raw = near_wall ? stream(job, cell, walls, true) : stream(job, cell, walls, false);
  Real moments[MOMENT_COUNT];
  collide(job, raw, load(job->lift + cell), moments);
  const Real sponge = load(job->sponge + cell), rest = 1.0f - sponge;
  UNROLL
  for (int moment = 0; moment < MOMENT_COUNT; moment++) {
    const size_t at = moment * job->stride;
    Real value = moments[moment] * rest + job->ambient[moment] * sponge;
    if (near_wall) value = choose((walls & WALL_SOLID) != 0, load(job->from + at + cell), value);
    store(job->to + at + cell, value);
  }
}
