// Builds one layer's k-d tree on a device. kernels/tree.h describes the tree.
#pragma once
#include "device.h"

// Needed only while building, so the layers share it.
typedef struct {
  Buffer extents, sorting, arrivals;
} TreeScratch;

typedef struct {
  Buffer leaves, nodes;
} KdTree;

// Returns the place for a projection kernel to file `count` particles.
Filing kd_tree_begin(Device *device, TreeScratch *scratch, const View *view, int count);
// Builds the tree over what was filed, and points `layer` at it.
// If the projected spheres are `round`, those that coincide are merged; otherwise that is NULL.
void kd_tree_build(Device *device, TreeScratch *scratch, const Particles *particles, Sphere *round,
                   KdTree *tree, MarchLayer *layer);

void kd_tree_release(Device *device, KdTree *tree);
void tree_scratch_release(Device *device, TreeScratch *scratch);
