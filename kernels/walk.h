// Walks the trees once for a tile, and answers the march's questions about what lies ahead.
#pragma once
#include "stamp.h"
#include "tree.h"

typedef struct {
  const Leaf *leaves;
  const Node *nodes;
  int root;
  const Sphere *spheres; // or, for any style but `volume`:
  const Flat *flats;
  Stamp stamp;
  float
      net_step_m; // how long the bins of a Net may be; 0 if the layer is not smooth enough for one
  bool dark;      // it gives no light in this march
  Shader shader;
} MarchLayer;

// Consecutive leaves whose box meets the tile.
typedef struct {
  const Leaf *leaves;
  int leaf_count, layer;
  float near_m, far_m;
} Run;

enum { MAX_RUNS = TEAM_SIZE > 1 ? 2 * MAX_LAYERS : 512 };

typedef struct {
  int left, top; // in rays
  int left_px, top_px, width_px, height_px;
  int run_count;
  Run runs[MAX_RUNS];
  int stack[TREE_MAX_DEPTH];
} Tile;

KERNEL void tile_place(Tile *tile, int left, int top, int spacing_px) {
  tile->left = left, tile->top = top;
  tile->left_px = left * spacing_px, tile->top_px = top * spacing_px;
  tile->width_px = TILE_WIDTH * spacing_px, tile->height_px = TILE_HEIGHT * spacing_px;
}

#define SPAN_MEETS(span, first, length)                                                            \
  ((((span)&0xffff) < (first) + (length)) & ((span) >> 16 >= (first)))
#define TILE_MEETS(tile, columns, rows)                                                            \
  (SPAN_MEETS(columns, (tile)->left_px, (tile)->width_px) &                                        \
   SPAN_MEETS(rows, (tile)->top_px, (tile)->height_px))

// Stops at nodes of at most `grain` leaves. Returns false if they are too many.
KERNEL bool walk_tree(Tile *tile, const MarchLayer *layers, int layer, int grain) {
  int *stack = tile->stack, height = 0;
  stack[height++] = layers[layer].root;
  while (height) {
    const Node *node = &layers[layer].nodes[stack[--height]];
    if (!TILE_MEETS(tile, node->extent.columns, node->extent.rows)) continue;
    if (node->leaf_count > grain) {
      stack[height++] = node->children[1];
      stack[height++] = node->children[0];
      continue;
    }
    if (tile->run_count == MAX_RUNS) return false;
    const Run run = {layers[layer].leaves + node->first_leaf, node->leaf_count, layer,
                     node->extent.near_m, node->extent.far_m};
    tile->runs[tile->run_count++] = run;
  }
  return true;
}

// A crowded tile gets fewer, longer runs, so the list never outgrows its place.
KERNEL void walk_trees(Tile *tile, const MarchLayer *layers, int layer_count, bool brute_force) {
  bool fits = false;
  for (int grain = brute_force ? 1 << 28 : 1; !fits; grain *= 4) {
    tile->run_count = 0;
    fits = true;
    for (int layer = 0; fits && layer < layer_count; layer++)
      fits = walk_tree(tile, layers, layer, grain);
  }
}

// Which of a vector of a leaf's particles cover the tile and end beyond `depth_m`.
KERNEL Mask leaf_ahead(const Tile *tile, const Leaf *leaf, int slot, float depth_m) {
  const Whole columns = load_whole(leaf->columns + slot), rows = load_whole(leaf->rows + slot);
  return TILE_MEETS(tile, columns, rows) & (load(leaf->far_m + slot) > depth_m);
}

// The least, over the particles ahead, of the gap before each, or of its own step times
// `steps` where that is more. FAR_AWAY if there are none.
KERNEL float least_reach(const Tile *tile, float depth_m, float steps) {
  Real least = real(FAR_AWAY);
  for (int index = 0; index < tile->run_count; index++) {
    const Run *run = &tile->runs[index];
    if (run->far_m <= depth_m || team_vote(least <= run->near_m - depth_m)) continue;
    for (const Leaf *leaf = run->leaves; leaf < run->leaves + run->leaf_count; leaf++)
      for (int slot = team_member() * LANES; slot < LEAF_SIZE; slot += TEAM_LANES) {
        const Real reach =
            maximum(load(leaf->near_m + slot) - depth_m, load(leaf->step_m + slot) * steps);
        least =
            minimum(least, choose(leaf_ahead(tile, leaf, slot, depth_m), reach, real(FAR_AWAY)));
      }
  }
  return team_minimum(least);
}

// A bit for each of a leaf's particles that covers the tile between two depths.
KERNEL uint32_t leaf_hits(const Tile *tile, const Leaf *leaf, float from_m, float to_m) {
  uint32_t hits = 0;
  for (int group = 0; group < LEAF_SIZE; group += TEAM_LANES) {
    const int slot = group + team_member() * LANES;
    hits |= team_vote(leaf_ahead(tile, leaf, slot, from_m) & (load(leaf->near_m + slot) < to_m))
            << group;
  }
  return hits;
}

KERNEL bool run_meets(const Tile *tile, const Run *run) {
  bool meets = false;
  for (int leaf = 0; leaf < run->leaf_count && !meets; leaf++)
    meets = leaf_hits(tile, run->leaves + leaf, -FAR_AWAY, FAR_AWAY);
  return meets;
}
