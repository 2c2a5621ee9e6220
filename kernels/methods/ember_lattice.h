// Wiggs's lattice: plain BGK on D3Q19, blown by inlets on the floor, carrying massless embers.
#pragma once
#include "d3q19.h"
#include "methods/wiggs.h"

typedef struct {
  float *populations, *collided; // direction d of node n is at [d * stride + n]
  float *velocity;               // three arrays, in nodes a step
  size_t stride;
  int nodes[3];
  float relaxation_time, inlet_density, inlet_speed;
  bool as_in_text; // walls at the sides and a floor that wraps to the top, not as in the listing
  int32_t *unstable;
} BgkLattice;

KERNEL float bgk_moments(const BgkLattice *job, int node, float velocity[3]) {
  float density = 0;
  velocity[0] = velocity[1] = velocity[2] = 0;
  UNROLL
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    const float amount = job->populations[direction * job->stride + node];
    density += amount;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
      velocity[axis] += amount * (float)direction_step(direction, axis);
  }
  for (int axis = 0; axis < 3; axis++) velocity[axis] /= density;
  return density;
}

// Pulls each population from where the last collision sent it. One that nothing sends, as at the
// open top, keeps its value.
KERNEL void bgk_stream(const BgkLattice *job, int node) {
  const int *nodes = job->nodes,
            at[3] = {node % nodes[0], node / nodes[0] % nodes[1], node / nodes[0] / nodes[1]};
  UNROLL
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    const int x = at[0] - direction_step(direction, 0), y = at[1] - direction_step(direction, 1);
    int z = at[2] - direction_step(direction, 2), sent = direction;
    const bool beyond_side = x < 0 || x == nodes[0] || y < 0 || y == nodes[1];
    if (job->as_in_text ? z < 0 && !beyond_side : z == nodes[2]) continue;
    if (z < 0) sent = direction_mirrored(direction);
    z = z < 0 || z == nodes[2] ? 0 : z;
    int source = (z * nodes[1] + (y + nodes[1]) % nodes[1]) * nodes[0] + (x + nodes[0]) % nodes[0];
    if (job->as_in_text && beyond_side) source = node, sent = direction_opposite(direction);
    job->populations[direction * job->stride + node] = job->collided[sent * job->stride + source];
  }
  float velocity[3];
  if (!(bgk_moments(job, node, velocity) < 1e4f)) atomic_add(job->unstable, 1);
  for (int axis = 0; axis < 3; axis++) job->velocity[axis * job->stride + node] = velocity[axis];
}

KERNEL void bgk_collide(const BgkLattice *job, int first) {
  const Real node = to_real(first + lane_index());
  const Real y = round_down((node + 0.5f) / (float)job->nodes[0]);
  const Whole column = to_whole(node - y * (float)job->nodes[0]) & 3, row = to_whole(y) & 3;
  const Mask inlet =
      (y < (float)job->nodes[1]) & (((column == 0) & (row == 0)) | ((column == 2) & (row == 3)));
  Real density = real(0), velocity[3], moments[MOMENT_COUNT];
  for (int direction = 0; direction < DIRECTIONS; direction++)
    density += load(job->populations + direction * job->stride + first);
  density = choose(inlet, real(job->inlet_density), density);
  UNROLL
  for (int axis = 0; axis < 3; axis++)
    velocity[axis] = choose(inlet, real(axis == 2 ? job->inlet_speed : 0),
                            load(job->velocity + axis * job->stride + first));
  equilibrium(density, density, velocity, moments);
  UNROLL
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    const Real now = load(job->populations + direction * job->stride + first);
    store(job->collided + direction * job->stride + first,
          maximum_of(now - (now - population(moments, direction)) / job->relaxation_time, 0));
  }
}

typedef struct {
  WiggsJob wiggs;
  BgkLattice lattice;
  float spacing_m[3], life[2];
} EmberLattice;

KERNEL float lattice_middle(const EmberLattice *job, int axis) {
  return axis == 2 ? 0 : 0.5f * (float)(job->lattice.nodes[axis] - 1);
}

// The velocity at the nearest node, in metres a second. Clears `inside` if there is none.
KERNEL Vector lattice_velocity(const EmberLattice *job, Vector at, Mask *inside) {
  const Real position[3] = {at.x, at.y, at.z};
  Whole node = whole(0);
  UNROLL
  for (int axis = 2; axis >= 0; axis--) {
    const Real place = nearest(position[axis] / job->spacing_m[axis] + lattice_middle(job, axis));
    const Real within = clamp(place, 0, (float)job->lattice.nodes[axis] - 1);
    *inside &= place == within;
    node = node * job->lattice.nodes[axis] + to_whole(within);
  }
  Real velocity[3];
  UNROLL
  for (int axis = 0; axis < 3; axis++)
    velocity[axis] = gather(job->lattice.velocity + axis * job->lattice.stride, node) *
                     (job->spacing_m[axis] / job->wiggs.motion.step_s);
  return vector(velocity[0], velocity[1], velocity[2]);
}

KERNEL void ember_lattice(const EmberLattice *job, int first) {
  const MotionJob *base = &job->wiggs.motion;
  if (base->publishing) {
    wiggs_publish(&job->wiggs, first);
    return;
  }
  Mask born, inside = all_lanes();
  Motion motion = motion_step(base, first, &born);
  if (any_lane(born)) { // on an inner node, one above the floor
    const Bits key = fresh_key(base, first);
    const float across[2] = {1, (float)job->lattice.nodes[0] - 2},
                along[2] = {1, (float)job->lattice.nodes[1] - 2};
    const Vector place =
        vector((random_count(across, key, 0) - lattice_middle(job, 0)) * job->spacing_m[0],
               (random_count(along, key, 1) - lattice_middle(job, 1)) * job->spacing_m[1],
               real(job->spacing_m[2]));
    motion_bear(base, first, &motion, born, key, place, place, random_count(job->life, key, 2));
  }
  motion.velocity = lattice_velocity(job, motion.position, &inside);
  motion_kill(base, first, &motion, mask_not(inside));
  motion_store(base, first, &motion);
}
