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
void kd_tree_build(Device *device, TreeScratch *scratch, int count, KdTree *tree,
                   MarchLayer *layer);

void kd_tree_release(Device *device, KdTree *tree);
void tree_scratch_release(Device *device, TreeScratch *scratch);
