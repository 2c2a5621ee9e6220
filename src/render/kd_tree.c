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

void kd_tree_build(Device *device, TreeScratch *scratch, int count, KdTree *tree,
                   MarchLayer *layer) {
  if (!device_ok(device)) return;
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
  run_tree_fill_leaves(device, &job, leaf_count * LEAF_SIZE);
  run_tree_climb(device, &job, leaf_count);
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
