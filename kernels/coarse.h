// Large, soft spheres make a smooth picture, which needs no ray through every pixel. It is marched
// first with rays four and two pixels apart, and a tile takes its pixels from the coarser picture
// wherever they can be read from it closely enough.
#pragma once
#include "planes.h"
#include "walk.h"

// The alpha of a coarse tile that was not marched, because something in it is too fine.
#define UNMARCHED (-1.0f)

// How much an error in linear light shows after sRGB encoding, squared.
KERNEL Real visible_error(Real error, Real light) {
  return error * error * 0.25f / (absolute(light) + 0.0015f);
}

KERNEL bool layer_is_soft(const MarchLayer *layer) {
  return !layer->flats && layer->shader.model != MODEL_FLAME;
}

// Whether the tile holds only soft spheres, all resolved by its rays.
KERNEL bool tile_is_soft(const Tile *tile, const MarchLayer *layers, const View *view,
                         int spacing_px) {
  for (const Run *run = tile->runs; run < tile->runs + tile->run_count; run++) {
    const bool soft = layer_is_soft(&layers[run->layer]);
    for (const Leaf *leaf = run->leaves; leaf < run->leaves + run->leaf_count; leaf++)
      for (int slot = team_member() * LANES; slot < LEAF_SIZE; slot += TEAM_LANES) {
        const Real allowed_px =
            allowed_spacing_px(view, load(leaf->step_m + slot), load(leaf->far_m + slot));
        if (team_vote(leaf_ahead(tile, leaf, slot, -FAR_AWAY) &
                      (only(whole(soft) != 0, allowed_px) < (float)spacing_px)))
          return false;
      }
  }
  return true;
}

// The four samples around a pixel along one axis, and their weights in Lagrange's cubic. Even
// pixels are samples themselves.
typedef struct {
  Whole first;
  Real weights[4];
} Taps;

KERNEL Taps taps_around(Whole pixel) {
  const Real odd = to_real(pixel & 1);
  const Taps taps = {(pixel >> 1) - 1,
                     {-0.0625f * odd, 1.0f - 0.4375f * odd, 0.5625f * odd, -0.0625f * odd}};
  return taps;
}

KERNEL Real taps_weigh(const Taps *taps, const Real values[4]) {
  return taps->weights[0] * (values[0] + values[3]) + taps->weights[1] * values[1] +
         taps->weights[2] * values[2];
}

KERNEL Real third_difference(const Real values[4]) {
  return values[3] - values[0] + 3.0f * (values[1] - values[2]);
}

typedef struct {
  Real value, least, greatest; // the last is of the nearest four samples
  Real roughness;              // an error that the value is unlikely to pass, even at a hard edge
} Reading;

// Beyond its sides, the picture repeats its last samples.
LONG_KERNEL Reading coarse_read(const Planes *coarse, int plane, const Taps *across,
                                const Taps *down) {
  const Mask beyond_left = across->first < 0;
  const Whole spare = coarse->width_px - 1 - across->first;
  const bool at_side = any_lane(beyond_left | (spare < 3));
  Real rows[4], sideways = real(0);
  Reading reading = {real(0), real(0), real(0), real(0)};
  UNROLL
  for (int y = 0; y < 4; y++) {
    const Whole row = to_whole(clamp(to_real(down->first + y), 0, (float)(coarse->height_px - 1)));
    Real taps[4];
    gather_four(plane_at(coarse, plane, 0, 0), row * coarse->row + across->first, taps);
    if (at_side) {
      taps[0] = choose(beyond_left, taps[1], taps[0]);
      for (int x = 1; x < 4; x++) taps[x] = choose(spare < x, taps[x - 1], taps[x]);
    }
    rows[y] = taps_weigh(across, taps);
    if (y == 1) sideways = third_difference(taps);
    if (y % 3)
      reading.greatest = maximum(reading.greatest, maximum(taps[1], taps[2]));
    else
      reading.least = minimum(reading.least, minimum(taps[0], taps[3]));
  }
  reading.value = maximum_of(taps_weigh(down, rows), 0);
  const Mask held = (spare < 2) | (down->first + 2 >= coarse->height_px); // past the last sample
  reading.roughness = choose(held, real(0.45f), real(0.1f)) *
                      maximum(absolute(sideways), absolute(third_difference(rows)));
  return reading;
}
