// Shades a slab's bins and lays them on the rays, front to back.
//
// Bins go in pairs. Shading each pair as one bin as well gives a second, coarser answer, and the
// difference between the two tells the march whether its step was short enough.
#pragma once
#include "shade.h"
#include "slab.h"

typedef struct {
  Vector light;
  Real clear; // transmittance so far
  // Only with a Barrier: the alpha of what it leaves in sight, and a mean of that's depth.
  Real alpha, depth_sum_m, depth_weight;
} Ray;

// A share of a ray's pixel ends at one depth, and the rest at another.
typedef struct {
  Real near_m, near_share, far_m;
} Barrier;

typedef struct {
  Glow bins[2];
  Vector merged_excess; // what the two give shaded as one bin, less what they give apart
  Real thickest;        // the greater optical depth of the two, from volumes only
} Pair;

enum { SLAB_PAIRS = SLAB_BINS / 2, PAIR_ROWS = sizeof(Pair) / sizeof(Real) };

// The light of the layers already shaded in this slab, for one packet.
typedef struct {
  Pair *pairs;
  int first, end;
} Mix;

// What a slab's bins say of its error, along each ray.
typedef struct {
  Vector discrepancy; // the fine answer less the coarse one
  Real thickness;     // of bins so opaque that the two can agree and both be wrong
} Doubt;

KERNEL Pair pair_none(void) {
  const Pair none = {{glow_none(), glow_none()}, glow_none().light, real(0)};
  return none;
}

KERNEL void pair_add(Pair *sum, const Pair *pair) {
  for (int half = 0; half < 2; half++) {
    sum->bins[half].light = add(sum->bins[half].light, pair->bins[half].light);
    sum->bins[half].depth += pair->bins[half].depth;
  }
  sum->thickest += pair->thickest;
  sum->merged_excess = add(sum->merged_excess, pair->merged_excess);
}

// Returns false if the pair is empty.
KERNEL bool shade_pair(const Shader *shader, int model, const Real *bin, const Slab *slab,
                       Real stretch, Pair *pair) {
  const int channels = shader_channels(model);
  const Real *next = bin + channels;
  if (model == MODEL_FLAME) {
    const float rim = 1 - shader->sheet_width;
    if (!any_lane(maximum(maximum(bin[-2], bin[0]), next[0]) * shader->per_sheet_density >
                  rim * rim * slab->step_m))
      return false;
    const Real middle = sheet_place(shader, bin[0] * slab->steps_per_m),
               length_m = stretch * slab->step_m;
    pair->bins[0] = shade_flame(shader, bin, sheet_place(shader, bin[-2] * slab->steps_per_m),
                                middle, length_m);
    pair->bins[1] = shade_flame(shader, next, middle,
                                sheet_place(shader, next[0] * slab->steps_per_m), length_m);
    return true;
  }
  if (!any_lane(bin[0] + next[0] > 0.0f)) return false;
  Real merged[4];
  UNROLL
  for (int channel = 0; channel < channels; channel++)
    merged[channel] = bin[channel] + next[channel];
  pair->bins[0] = shade_absorber(shader, model, bin, stretch);
  pair->bins[1] = shade_absorber(shader, model, next, stretch);
  pair->merged_excess = subtract(shade_absorber(shader, model, merged, stretch).light,
                                 add(pair->bins[0].light, pair->bins[1].light));
  pair->thickest = maximum(pair->bins[0].depth, pair->bins[1].depth);
  return true;
}

// Lays a pair that starts at `depth_m`, as far as the barrier lets it be seen.
KERNEL Vector lay_hidden(Ray *ray, const Pair *pair, const Real shares[2], const Barrier *barrier,
                         float depth_m, const Slab *slab) {
  Vector light = glow_none().light;
  UNROLL
  for (int half = 0; half < 2; half++, depth_m += slab->step_m) {
    const Real seen =
        shares[half] * blend(clamp((barrier->far_m - depth_m) * slab->steps_per_m, 0, 1),
                             clamp((barrier->near_m - depth_m) * slab->steps_per_m, 0, 1),
                             barrier->near_share);
    const Glow *bin = &pair->bins[half];
    const Real weight =
        ray->clear * seen * (bin->light.x + bin->light.y + bin->light.z + bin->depth);
    light = add_scaled(light, bin->light, seen);
    ray->alpha += ray->clear * seen * bin->depth;
    ray->depth_sum_m += weight * (depth_m + 0.5f * slab->step_m);
    ray->depth_weight += weight;
  }
  return light;
}

KERNEL void lay_pair(Ray *ray, Doubt *doubt, const Pair *pair, const Barrier *barrier,
                     float depth_m, const Slab *slab) {
  Real clear[2];
  const Real front = escaping_share(pair->bins[0].depth, &clear[0]);
  const Real back = escaping_share(pair->bins[1].depth, &clear[1]) * clear[0];
  const Vector light = add_scaled(scale(pair->bins[0].light, front), pair->bins[1].light, back);
  const Real shares[2] = {front, back};
  ray->light = add_scaled(ray->light,
                          barrier ? lay_hidden(ray, pair, shares, barrier, depth_m, slab) : light,
                          ray->clear);
  if (doubt) {
    const Real front_depth = pair->bins[0].depth + 1e-20f, back_depth = pair->bins[1].depth;
    const Real merged = (front * front_depth + back * back_depth) / (front_depth + back_depth);
    const Vector merged_light =
        add(add(pair->bins[0].light, pair->bins[1].light), pair->merged_excess);
    doubt->discrepancy =
        add_scaled(doubt->discrepancy, add_scaled(light, merged_light, -merged), ray->clear);
    const Real thickest = minimum_of(pair->thickest, 5);
    doubt->thickness += ray->clear * thickest * thickest * thickest;
  }
  ray->clear *= clear[0] * clear[1];
}

// Shades one packet's field and clears it. With a `ray` this is the slab's last layer, and it and
// the mix are laid on the ray; without, the layer joins the mix.
KERNEL void shade_packet(const Shader *shader, int model, bool dark, const Slab *slab,
                         Packets *packets, int mine, Mix *mix, Ray *ray, Doubt *doubt,
                         const Barrier *barrier) {
  const int channels = shader_channels(model);
  Real *rows = packets->rows + mine * packets->rows_per_packet;
  const int first_bin = packets->first_bin[mine], last_bin = packets->last_bin[mine];
  int first = mix->first, end = mix->end, own_first = 0, own_end = 0;
  if (first_bin <= last_bin) {
    // The flame's last bin reaches into the one after.
    own_first = first_bin < FIRST_BIN ? 0 : (first_bin - FIRST_BIN) / 2;
    own_end = (last_bin + 3 - FIRST_BIN) / 2;
    first = own_first < first ? own_first : first;
    end = own_end > SLAB_PAIRS ? SLAB_PAIRS : own_end > end ? own_end : end;
  }
  const Real x = packets->x[mine], y = packets->y[mine],
             stretch = slab->parallel ? real(1) : square_root(1.0f + x * x + y * y);
  for (int index = first; index < end; index++) {
    Pair pair = pair_none();
    const bool mixed = index >= mix->first && index < mix->end;
    const bool own =
        index >= own_first && index < own_end &&
        shade_pair(shader, model, rows + (FIRST_BIN + 2 * index) * channels, slab, stretch, &pair);
    if (!own && !mixed) continue;
    if (dark) pair.bins[0].light = pair.bins[1].light = pair.merged_excess = glow_none().light;
    if (mixed) pair_add(&pair, &mix->pairs[index]);
    if (ray)
      lay_pair(ray, doubt, &pair, barrier, slab->start_m + (float)(2 * index) * slab->step_m, slab);
    if (mixed || !ray) mix->pairs[index] = ray ? pair_none() : pair;
  }
  mix->first = ray ? SLAB_PAIRS : first;
  mix->end = ray ? 0 : end;
  for (int row = first_bin * channels; row < (last_bin + 1) * channels; row++) rows[row] = real(0);
  packets->first_bin[mine] = FIELD_BINS;
  packets->last_bin[mine] = -1;
}
