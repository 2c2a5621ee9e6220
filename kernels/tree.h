// The k-d tree over one layer's particles, in the view's own space: pixels across, and depth.
//
// Sorting by key (view.h) puts the particles in the order of the tree's leaves. Each leaf takes the
// next LEAF_SIZE of them, and each inner node splits at the highest plane that parts its leaves.
// The leaves climb to the root in parallel, as in Apetrei 2014, with a result free of their order.
#pragma once
#include "view.h"

enum { LEAF_SIZE = 32, TREE_MAX_DEPTH = 64 };

typedef struct {
  int32_t columns[LEAF_SIZE], rows[LEAF_SIZE];
  float near_m[LEAF_SIZE], far_m[LEAF_SIZE], step_m[LEAF_SIZE];
  int32_t particle[LEAF_SIZE];
} Leaf;

// Node 2i is leaf i, and node 2i + 1 splits leaf i from leaf i + 1.
typedef struct {
  Extent extent;
  int32_t first_leaf, leaf_count;
  int32_t children[2];
} Node;

typedef struct {
  const Extent *extents;
  const uint32_t *keys; // sorted
  const int32_t *order;
  int particle_count, leaf_count;
  Leaf *leaves;
  Node *nodes;       // the spare last one receives a copy of the root
  int32_t *arrivals; // at each split: 1 more than the first child to arrive
} TreeBuild;

KERNEL Extent extent_empty(void) {
  const Extent empty = {EMPTY_SPAN, EMPTY_SPAN, FAR_AWAY, -FAR_AWAY, FAR_AWAY};
  return empty;
}

KERNEL int32_t span_union(int32_t a, int32_t b) {
  return ((a & 0xffff) < (b & 0xffff) ? a & 0xffff : b & 0xffff) | ((a > b ? a : b) & ~0xffff);
}

KERNEL Extent extent_union(Extent a, Extent b) {
  const Extent both = {span_union(a.columns, b.columns), span_union(a.rows, b.rows),
                       a.near_m < b.near_m ? a.near_m : b.near_m,
                       a.far_m > b.far_m ? a.far_m : b.far_m,
                       a.step_m < b.step_m ? a.step_m : b.step_m};
  return both;
}

KERNEL void tree_fill_leaves(const TreeBuild *job, int place) {
  if (place + 16 < job->particle_count) prefetch(&job->extents[job->order[place + 16]]);
  const int particle = place < job->particle_count ? job->order[place] : 0;
  const bool seen = place < job->particle_count && job->extents[particle].columns != EMPTY_SPAN;
  const Extent extent = seen ? job->extents[particle] : extent_empty();
  Leaf *leaf = &job->leaves[place / LEAF_SIZE];
  const int slot = place % LEAF_SIZE;
  leaf->columns[slot] = extent.columns;
  leaf->rows[slot] = extent.rows;
  leaf->near_m[slot] = extent.near_m;
  leaf->far_m[slot] = extent.far_m;
  leaf->step_m[slot] = extent.step_m;
  leaf->particle[slot] = particle;
  if (slot == 0) job->arrivals[place / LEAF_SIZE] = 0;
}

// Larger for a plane nearer the root. Leaves with one key are halved by their number.
KERNEL uint64_t split_height(const TreeBuild *job, int leaf) {
  if (leaf < 0 || leaf + 1 >= job->leaf_count) return UINT64_MAX;
  const uint32_t *keys = job->keys + (size_t)leaf * LEAF_SIZE;
  return (uint64_t)(keys[0] ^ keys[LEAF_SIZE]) << 32 | (uint32_t)(leaf ^ (leaf + 1));
}

KERNEL void tree_climb(const TreeBuild *job, int leaf_index) {
  const Leaf *leaf = &job->leaves[leaf_index];
  Node node = {extent_empty(), leaf_index, 1, {0, 0}};
  for (int slot = 0; slot < LEAF_SIZE; slot++) {
    const Extent one = {leaf->columns[slot], leaf->rows[slot], leaf->near_m[slot],
                        leaf->far_m[slot], leaf->step_m[slot]};
    node.extent = extent_union(node.extent, one);
  }
  for (int index = 2 * leaf_index; node.leaf_count < job->leaf_count;) {
    job->nodes[index] = node;
    const int before = node.first_leaf - 1, last = before + node.leaf_count;
    const bool is_left = split_height(job, last) < split_height(job, before);
    const int split = is_left ? last : before;
    const int sibling = atomic_swap(&job->arrivals[split], index + 1) - 1;
    if (sibling < 0) return; // the sibling will carry on from here
    const Node other = job->nodes[sibling];
    node.extent =
        is_left ? extent_union(node.extent, other.extent) : extent_union(other.extent, node.extent);
    node.first_leaf = is_left ? node.first_leaf : other.first_leaf;
    node.leaf_count += other.leaf_count;
    node.children[0] = is_left ? index : sibling;
    node.children[1] = is_left ? sibling : index;
    index = 2 * split + 1;
  }
  job->nodes[2 * job->leaf_count - 1] = node;
}
