// What drives the lattice between its runs: the heat that it carries, jets, gusts and a vortex.
//
// Flame is several times lighter than air, but the lattice has one density. By Yih's transformation
// a steady flow of any density is one of even density, whose velocity is the true one times the
// root of the density's ratio. So the lattice is lifted by just the weight that hot gas lacks,
// which sets how it puffs, and that gas moves faster than the lattice, which sets its speed.
#pragma once
#include "air.h"
#include "lattice.h"

typedef struct {
  AirField air;
  float *moments;
  float *velocity, *next_warmth, *lift, *swell;
  const float *sponge;
  float lattice_steps; // in each of ours
  float conduction;    // the share of a difference in warmth that passes to each neighbour
  float full_lift, swell_per_heat; // in lattice units
  bool blows;
  float gust[3];                   // the change in the wind, in lattice units
  float wind[2], vortex_centre[2]; // the same; and in cells
  float vortex_speed, vortex_radius, vortex_pull;
  int32_t *unstable; // counts the cells whose air has outrun the lattice
} Draught;

KERNEL Real smoothed_deposit(const Grid *grid, const int32_t *deposits, int cell) {
  return grid_smoothed(grid, deposits, cell) * DEPOSIT_UNIT;
}

// Thrown fuel draws the air toward its own velocity, and so does the vortex.
LONG_KERNEL Vector blown(const Draught *job, int cell, Vector place, Vector velocity, Real haste) {
  const AirField *air = &job->air;
  velocity = add(velocity, vector_of(job->gust));
  if (job->vortex_pull > 0) {
    const Real x = (place.x - job->vortex_centre[0]) / job->vortex_radius,
               y = (place.y - job->vortex_centre[1]) / job->vortex_radius;
    const Real squared = x * x + y * y + 1e-6f;
    const Real spin = ((velocity.y - job->wind[1]) * x - (velocity.x - job->wind[0]) * y) / squared;
    const Real lack = 2 * job->vortex_speed / (1.0f + squared) - spin;
    // It only ever speeds the spin, which leaves a whirl free to tighten.
    const Real gain = only(lack * job->vortex_speed > 0.0f, lack) * job->vortex_pull *
                      (squared / (1.0f + 0.2f * squared * squared + squared));
    velocity = add_scaled(velocity, vector(-y, x, real(0)), gain);
  }
  if (!air->thrown) return velocity;
  const Real weight = smoothed_deposit(&air->grid, air->thrown + 3 * air->stride, cell);
  if (!any_lane(weight > 0.0f)) return velocity;
  const Vector momentum = vector(smoothed_deposit(&air->grid, air->thrown, cell),
                                 smoothed_deposit(&air->grid, air->thrown + air->stride, cell),
                                 smoothed_deposit(&air->grid, air->thrown + 2 * air->stride, cell));
  return choose_vector(weight > 0.0f,
                       scale(add_scaled(velocity, momentum, 1.0f / haste), 1.0f / (1.0f + weight)),
                       velocity);
}

LONG_KERNEL void change_velocity(const Draught *job, int cell, Vector from, Vector to,
                                 Mask changes) {
  const Real old_velocity[3] = {from.x, from.y, from.z}, new_velocity[3] = {to.x, to.y, to.z};
  Real before[MOMENT_COUNT], after[MOMENT_COUNT];
  equilibrium(real(0), real(1), old_velocity, before);
  equilibrium(real(0), real(1), new_velocity, after);
  UNROLL
  for (int moment = 0; moment < MOMENT_COUNT; moment++) {
    float *at = job->moments + moment * job->air.stride + cell;
    store(at, choose(changes, load(at) + (after[moment] - before[moment]), load(at)));
  }
}

// A cell holds flame and cold air side by side, so neither its lightness nor its lift is that of
// its mean warmth. Both limits are fitted.
KERNEL Real gas_haste(Real warmth) { return square_root(1.0f + minimum_of(warmth, 1.8f)); }

KERNEL Vector lattice_momentum(const float *moments, size_t stride) {
  Real momentum[3];
  UNROLL
  for (int axis = 0; axis < 3; axis++)
    momentum[axis] = momentum_of(load(moments + moment_along(axis, 1) * stride),
                                 load(moments + moment_along(axis, -1) * stride));
  return vector(momentum[0], momentum[1], momentum[2]);
}

KERNEL void air_draught(const Draught *job, int cell) {
  const AirField *air = &job->air;
  const int row = air->grid.cells[0], plane = row * air->grid.cells[1];
  const Vector place = grid_place_of(&air->grid, cell + lane_index());
  const Vector flow = lattice_momentum(job->moments + cell, air->stride);
  const Mask open = (load_whole(air->walls + cell) & WALL_SOLID) == 0;

  const float *here = air->warmth + cell;
  const Real around = (load(here - 1) + load(here + 1)) + (load(here - row) + load(here + row)) +
                      (load(here - plane) + load(here + plane));
  const Vector upstream = add_scaled(place, flow, real(-job->lattice_steps));
  Real carried = grid_read(&air->grid, air->warmth, upstream);
  const Mask warm = (carried > 0.02f) & (place.z > 1.5f);
  if (any_lane(warm))
    carried = choose(warm, grid_read_sharply(&air->grid, air->warmth, upstream), carried);
  const Real heat = minimum_of(smoothed_deposit(&air->grid, air->heat, cell), 1);
  // A wall takes the warmth of the air beside it, and so neither heats nor chills it.
  const Real mixed =
      choose(open, carried + job->conduction * (around - 6.0f * load(here)), around * (1 / 6.5f));
  Real warmth = minimum_of(mixed + heat * gas_haste(mixed), FLAME_WARMTH + 1) *
                (1.0f - load(job->sponge + cell));
  warmth = only(warmth > 1e-6f, warmth); // denormals are slow
  store(job->next_warmth + cell, warmth);
  const Real haste = gas_haste(warmth);
  store(job->lift + cell, job->full_lift * minimum_of(2.0f * warmth, 1));
  store(job->swell + cell, job->swell_per_heat * heat / haste);
  store(job->velocity + cell, flow.x * haste);
  store(job->velocity + air->stride + cell, flow.y * haste);
  store(job->velocity + 2 * air->stride + cell, flow.z * haste);

  // Against the lattice's speed of sound. A NaN fails this test too.
  if (any_lane(mask_not(dot(flow, flow) < 1 / 3.0f))) atomic_add(job->unstable, 1);
  Vector wanted = job->blows ? blown(job, cell, place, flow, haste) : flow;
  // The rare gust that would outrun the lattice is held back.
  const Real squared = dot(wanted, wanted);
  const Mask changes = open & (squared > (job->blows ? -1 : FASTEST_CELLS * FASTEST_CELLS));
  if (!any_lane(changes)) return;
  wanted = scale(wanted, FASTEST_CELLS / maximum_of(square_root(squared), FASTEST_CELLS));
  change_velocity(job, cell, flow, wanted, changes);
}
