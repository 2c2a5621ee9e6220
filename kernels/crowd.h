// Files often hold a great many spheres at one point, such as those not yet born. Each slab of an
// opaque tile would meet them all, so they are sorted by size, and each leaf of like ones becomes
// one.
#pragma once
#include "sphere.h"
#include "tree.h"

enum { CROWD = 4096 }; // particles with one key

typedef struct {
  TreeBuild tree;
  Particles particles;
  Sphere *spheres; // round ones
  uint32_t *ranks; // out: keys that keep the order, but for putting each crowd's in order of size
  int32_t *found;
} Crowds;

KERNEL void crowd_find(const Crowds *job, int index) {
  const uint32_t *keys = job->tree.keys + (size_t)index * CROWD;
  if (keys[0] == keys[CROWD - 1] && keys[0] != UINT32_MAX) atomic_swap(job->found, 1);
}

// The number of keys below this one.
KERNEL int keys_below(const TreeBuild *tree, uint64_t key) {
  int low = 0;
  for (int high = tree->particle_count; low < high;) {
    const int middle = low + (high - low) / 2;
    if (tree->keys[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

KERNEL void crowd_rank(const Crowds *job, int place) {
  const uint32_t key = job->tree.keys[place];
  const int first = keys_below(&job->tree, key), count = keys_below(&job->tree, key + 1ull) - first;
  const Extent *extent = &job->tree.extents[job->tree.order[place]];
  const float depth_m = extent->far_m - extent->near_m;
  uint32_t bits;
  memcpy(&bits, &depth_m, sizeof bits);
  // The mantissa orders sizes within an octave, which is enough to bring like ones together.
  job->ranks[place] = (uint32_t)first + (uint32_t)((uint64_t)count * (bits & 0x7fffff) >> 23);
}

KERNEL bool crowd_alike(const Crowds *job, const Leaf *leaf, int slot) {
  float gap_m = fabsf(leaf->near_m[slot] - leaf->near_m[0]);
  for (int axis = CHANNEL_X; axis <= CHANNEL_Z; axis++)
    gap_m += fabsf(job->particles.values[axis][leaf->particle[slot]] -
                   job->particles.values[axis][leaf->particle[0]]);
  return leaf->columns[slot] != EMPTY_SPAN && gap_m < 2e-4f * (leaf->far_m[0] - leaf->near_m[0]);
}

KERNEL void crowd_merge(const Crowds *job, int index) {
  Leaf *leaf = &job->tree.leaves[index];
  Sphere *sum = &job->spheres[leaf->particle[0]];
  for (int slot = 1; slot < LEAF_SIZE && leaf->columns[0] != EMPTY_SPAN; slot++) {
    if (!crowd_alike(job, leaf, slot)) continue;
    const Sphere *other = &job->spheres[leaf->particle[slot]];
    sum->density += other->density;
    for (int channel = 0; channel < 3; channel++)
      sum->carried[channel] +=
          (other->carried[channel] - sum->carried[channel]) * other->density / sum->density;
    leaf->columns[slot] = leaf->rows[slot] = EMPTY_SPAN;
  }
}
