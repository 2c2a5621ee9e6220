#include "render/kd_tree.h"

static Sort sorting_arrays(const TreeScratch *scratch, int count) {
  int32_t *words = scratch->sorting.data;
  const size_t stride = particles_stride(count);
  return (Sort){(uint32_t *)words, (uint32_t *)words + stride, words + 2 * stride,
                words + 3 * stride, count};
}

Filing kd_tree_begin(Device *device, TreeScratch *scratch, const View *view, int count) {
  const size_t stride = particles_stride(count);
  device_reserve(device, &scratch->extents, stride * sizeof(Extent));
  device_reserve(device, &scratch->sorting, 4 * stride * sizeof(int32_t));
  if (!device_ok(device)) return (Filing){0};
  const Sort sort = sorting_arrays(scratch, count);
  const float cells_per_px =
      1024 / (float)(view->width_px > view->height_px ? view->width_px : view->height_px);
  // One octave is ln(2) * focal pixels deep. Cells are longer than wide, as tiles look along them.
  return (Filing){.extents = scratch->extents.data,
                  .keys = sort.keys,
                  .order = sort.order,
                  .cells_per_px = cells_per_px,
                  .cells_per_octave =
                      view->parallel ? 128 : 0.693f * view->focal_px * cells_per_px / 8};
}

// Sorts again, and returns true, if there are any.
static bool sort_crowds(Device *device, Crowds *crowds, Sort *sort) {
  int32_t found = 0;
  if (!crowds->spheres || sort->count < CROWD) return false;
  crowds->ranks = sort->spare_keys;
  crowds->found = sort->spare_order;
  device_clear(device, crowds->found, sizeof found);
  run_crowd_find(device, crowds, sort->count / CROWD);
  device_copy(device, &found, crowds->found, sizeof found);
  if (!found) return false;
  run_crowd_rank(device, crowds, sort->count);
  *sort = (Sort){sort->spare_keys, sort->keys, sort->order, sort->spare_order, sort->count};
  device_sort(device, sort);
  crowds->tree.keys = sort->keys;
  crowds->tree.order = sort->order;
  return true;
}

void kd_tree_build(Device *device, TreeScratch *scratch, const Particles *particles, Sphere *round,
                   KdTree *tree, MarchLayer *layer) {
  if (!device_ok(device)) return;
  const int count = particles->count;
  Sort sort = sorting_arrays(scratch, count);
  device_sort(device, &sort);
  const int leaf_count = (count + LEAF_SIZE - 1) / LEAF_SIZE;
  const TreeBuild job = {
      .extents = scratch->extents.data,
      .keys = sort.keys,
      .order = sort.order,
      .particle_count = count,
      .leaf_count = leaf_count,
      .leaves = device_reserve(device, &tree->leaves, leaf_count * sizeof(Leaf)),
      .nodes = device_reserve(device, &tree->nodes, 2 * sizeof(Node) * leaf_count),
      .arrivals = device_reserve(device, &scratch->arrivals, leaf_count * sizeof(int32_t))};
  Crowds crowds = {.tree = job, .particles = *particles, .spheres = round};
  const bool crowded = sort_crowds(device, &crowds, &sort);
  run_tree_fill_leaves(device, &crowds.tree, leaf_count * LEAF_SIZE);
  if (crowded) run_crowd_merge(device, &crowds, leaf_count);
  run_tree_climb(device, &crowds.tree, leaf_count);
  layer->leaves = job.leaves;
  layer->nodes = job.nodes;
  layer->root = 2 * leaf_count - 1;
}

void kd_tree_release(Device *device, KdTree *tree) {
  device_release(device, &tree->leaves);
  device_release(device, &tree->nodes);
}

void tree_scratch_release(Device *device, TreeScratch *scratch) {
  device_release(device, &scratch->extents);
  device_release(device, &scratch->sorting);
  device_release(device, &scratch->arrivals);
}
