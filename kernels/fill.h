// Fills one slab from the leaves that a tile's walk found, layer by layer.
#pragma once
#include "net.h"
#include "walk.h"

// What the team shares. The packets' rows follow it.
typedef struct {
  Tile tile;
  Sphere staged[TEAM_SIZE];
} TeamMemory;

// A leaf's particles are scattered in memory. The CPU asks for the next leaf's while it works on
// this one; on CUDA each member fetches one sphere for the team.
KERNEL void prefetch_leaf(const Tile *tile, const MarchLayer *layer, const Leaf *leaf,
                          const Slab *slab) {
  FOR_EACH_BIT (slot, TEAM_SIZE > 1 ? 0 : leaf_hits(tile, leaf, slab->from_m, slab->end_m))
    prefetch(layer->flats ? (const void *)&layer->flats[leaf->particle[slot]]
                          : (const void *)&layer->spheres[leaf->particle[slot]]);
}

KERNEL void stage_spheres(TeamMemory *team, const MarchLayer *layer, const Leaf *leaf,
                          uint32_t hits) {
  if (TEAM_SIZE == 1) return;
  team_barrier();
  if (hits >> team_member() & 1)
    team->staged[team_member()] = layer->spheres[leaf->particle[team_member()]];
  team_barrier();
}

KERNEL void deposit_leaf(TeamMemory *team, const MarchLayer *layer, const Leaf *leaf, uint32_t hits,
                         const Slab *slab, Packets *packets, int degree, int channels) {
  FOR_EACH_BIT (slot, hits) {
    const Sphere *sphere =
        TEAM_SIZE > 1 ? &team->staged[slot % TEAM_SIZE] : &layer->spheres[leaf->particle[slot]];
    deposit_sphere(sphere, leaf->near_m[slot], leaf->far_m[slot], slab, packets, degree, channels);
  }
}

// These three give each falloff and model its own loop, free of tests.
KERNEL void deposit_falloff(TeamMemory *team, const MarchLayer *layer, const Leaf *leaf,
                            uint32_t hits, const Slab *slab, Packets *packets, int channels) {
  if (layer->shader.falloff_degree == BIWEIGHT_DEGREE)
    deposit_leaf(team, layer, leaf, hits, slab, packets, BIWEIGHT_DEGREE, channels);
  else if (layer->shader.falloff_degree == SMOOTHSTEP_DEGREE)
    deposit_leaf(team, layer, leaf, hits, slab, packets, SMOOTHSTEP_DEGREE, channels);
  else
    deposit_leaf(team, layer, leaf, hits, slab, packets, FINE_SMOOTHSTEP_DEGREE, channels);
}

KERNEL void deposit_layer(TeamMemory *team, const MarchLayer *layer, const Leaf *leaf,
                          uint32_t hits, const Slab *slab, Packets *packets) {
  stage_spheres(team, layer, leaf, hits);
  if (shader_channels(layer->shader.model) > 2)
    deposit_falloff(team, layer, leaf, hits, slab, packets, 4);
  else
    deposit_falloff(team, layer, leaf, hits, slab, packets, 2);
}

// Takes the wide spheres, and returns the rest. A flame's sheet needs the tile's own bins.
LONG_KERNEL uint32_t net_leaf(Net *net, const MarchLayer *layer, const Leaf *leaf, uint32_t hits,
                              const Slab *slab) {
  FOR_EACH_BIT (slot, hits) {
    if (layer->spheres[leaf->particle[slot]].narrowest_px < net->narrowest_px) continue;
    const Sphere sphere = layer->spheres[leaf->particle[slot]];
    if (net->last_bin < 0)
      net_open(net, slab, layer->shader.model == MODEL_FLAME ? 0 : layer->net_step_m,
               shader_channels(layer->shader.model));
    if (net->channels > 2)
      net_deposit(net, &sphere, leaf->near_m[slot], leaf->far_m[slot], 4);
    else
      net_deposit(net, &sphere, leaf->near_m[slot], leaf->far_m[slot], 2);
    hits &= ~(1u << slot);
  }
  return hits;
}

LONG_KERNEL void shade_layer(const MarchLayer *layer, const Slab *slab, Packets *packets, int mine,
                             Mix *mix, Ray *ray, Doubt *doubt, const Barrier *barrier) {
  const Shader *shader = &layer->shader;
  if (packets->last_bin[mine] < 0 && mix->end == 0) return;
  if (shader->model == MODEL_FLAME)
    shade_packet(shader, MODEL_FLAME, layer->dark, slab, packets, mine, mix, ray, doubt, barrier);
  else if (shader_channels(shader->model) == 2)
    shade_packet(shader, MODEL_RAMP, layer->dark, slab, packets, mine, mix, ray, doubt, barrier);
  else
    shade_packet(shader, MODEL_COLOUR, layer->dark, slab, packets, mine, mix, ray, doubt, barrier);
}

// Each flat is stamped in the one slab that holds its depth.
KERNEL void stamp_leaf(float focal_px, const Tile *tile, const MarchLayer *layer, const Leaf *leaf,
                       uint32_t hits, const Slab *slab, const Packets *packets, Mix *mixes) {

  FOR_EACH_BIT (slot, hits) {
    if (leaf->near_m[slot] < slab->start_m) continue;
    Flat flat = layer->flats[leaf->particle[slot]];
    if (layer->dark) flat.colour[0] = flat.colour[1] = flat.colour[2] = 0;
    const int bin = bin_at(slab, leaf->near_m[slot]) - FIRST_BIN;
    stamp_flat(&layer->stamp, &flat, bin < SLAB_BINS ? bin : SLAB_BINS - 1,
               packets_under(tile->left, tile->top, leaf->columns[slot], leaf->rows[slot]),
               focal_px, packets, mixes);
  }
}

// Deposits every layer, and shades all but the last into the mix. Returns that last one, or NULL.
KERNEL const MarchLayer *fill_slab(const MarchLayer *layers, float focal_px, TeamMemory *team,
                                   const Slab *slab, Packets *packets, Net *net, Mix *mixes) {
  const Tile *tile = &team->tile;
  const float from_m = slab->from_m, to_m = slab->end_m;
  const MarchLayer *current = NULL;
  for (int index = 0; index < tile->run_count; index++) {
    const Run *run = &tile->runs[index];
    const Run *next = run + 1;
    if (index + 1 < tile->run_count && next->far_m > from_m && next->near_m < to_m)
      prefetch_leaf(tile, &layers[next->layer], next->leaves, slab);
    if (run->far_m <= from_m || run->near_m >= to_m) continue;
    for (const Leaf *leaf = run->leaves; leaf < run->leaves + run->leaf_count; leaf++) {
      if (leaf + 1 < run->leaves + run->leaf_count)
        prefetch_leaf(tile, &layers[run->layer], leaf + 1, slab);
      const uint32_t hits = leaf_hits(tile, leaf, from_m, to_m);
      if (layers[run->layer].flats)
        stamp_leaf(focal_px, tile, &layers[run->layer], leaf, hits, slab, packets, mixes);
      if (!hits || layers[run->layer].flats) continue;
      if (current && current != &layers[run->layer]) {
        if (HAS_NET && net->last_bin >= 0) net_spread(net, packets);
        for (int mine = 0; mine < MY_PACKETS; mine++)
          shade_layer(current, slab, packets, mine, &mixes[mine], NULL, NULL, NULL);
      }
      current = &layers[run->layer];
      deposit_layer(team, current, leaf,
                    HAS_NET && current->net_step_m > 0 ? net_leaf(net, current, leaf, hits, slab)
                                                       : hits,
                    slab, packets);
    }
  }
  if (HAS_NET && net->last_bin >= 0) net_spread(net, packets);
  return current;
}
