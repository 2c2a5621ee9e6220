// Develops linear light into a file's samples: background, tone curve, sRGB and dither.
#pragma once
#include "march.h"
#include "model/image.h"
#include "random.h"

typedef struct {
  Planes image;
  Planes plate; // linear R, G and B that stand in for the background, if it has values
  PixelFormat format;
  float background[3];
  bool filmic;
  int32_t *words; // four samples a pixel, in rows as long as the planes'
} Develop;

// A toe, a straight stretch and a long shoulder, for each channel alone, so that brightening orange
// runs through yellow as it does on film. Highlights also bleed into all three, and so reach white.
KERNEL Real filmic_curve(Real x) {
  const Real lifted = x * (0.75f + x * (1.5f + x * 0.6f));
  return lifted / (1.0f + lifted);
}

KERNEL Vector filmic(Vector light) {
  const Real peak = maximum(maximum(light.x, light.y), light.z);
  const Real bleed = 0.12f * peak * peak / (peak + 12.0f);
  return vector(filmic_curve(light.x + bleed), filmic_curve(light.y + bleed),
                filmic_curve(light.z + bleed));
}

KERNEL Real srgb_encode(Real x) {
  x = clamp(x, 0, 1);
  return choose(x > 0.0031308f, 1.055f * power(maximum_of(x, 1e-3f), 1 / 2.4f) - 0.055f,
                12.92f * x);
}

KERNEL void store_words(int32_t *to, const Whole *words, int count) {
  for (int lane = 0; lane < LANES; lane++)
    for (int word = 0; word < count; word++) to[lane * count + word] = LANE(words[word], lane);
}

KERNEL Vector planes_colour(const Planes *planes, int first) {
  const float *from = planes->values + first;
  return vector(load(from), load(from + planes->plane), load(from + 2 * planes->plane));
}

KERNEL void film_develop(const Develop *job, int first) {
  Real alpha = clamp(load(job->image.values + 3 * job->image.plane + first), 0, 1);
  Vector light = planes_colour(&job->image, first), plate = vector(real(0), real(0), real(0));
  if (job->format.alpha == ALPHA_NONE) {
    if (job->plate.values)
      plate = scale(planes_colour(&job->plate, first), 1.0f - alpha);
    else
      light = add_scaled(light, vector_of(job->background), 1.0f - alpha);
    alpha = real(1);
  }
  if (job->format.depth_bits == 32) {
    light = add(light, plate);
    const Whole words[4] = {(Whole)to_bits(light.x), (Whole)to_bits(light.y),
                            (Whole)to_bits(light.z), (Whole)to_bits(alpha)};
    store_words(job->words + 4 * (size_t)first, words, 4);
    return;
  }

  const float full = job->format.depth_bits == 8 ? 255 : 65535;
  Bits codes[4] = {bits_of(0), bits_of(0), bits_of(0), bits_of(0)};
  if (job->plate.values || any_lane(light.x + light.y + light.z > 0.0f)) {
    light = vector(clamp(light.x, 0, 1e6f), clamp(light.y, 0, 1e6f), clamp(light.z, 0, 1e6f));
    // A plate has been through a camera's curve already, so it goes round ours.
    if (job->filmic) {
      light = filmic(light);
      plate = vector(plate.x * (1.0f - light.x), plate.y * (1.0f - light.y),
                     plate.z * (1.0f - light.z));
    }
    light = add(light, plate);
    Vector shown = vector(srgb_encode(light.x), srgb_encode(light.y), srgb_encode(light.z));
    if (job->format.alpha == ALPHA_STRAIGHT) {
      // Fire glows more than it blocks, and straight alpha can only show as much as it covers.
      alpha = maximum(alpha, maximum(maximum(shown.x, shown.y), shown.z));
      alpha = -round_down(-minimum_of(alpha, 1) * full) / full;
      shown = scale(shown, 1.0f / maximum_of(alpha, 1e-9f));
    }
    // Dither moves a value to one of the two codes beside it, so black and white stay exact.
    const Real dither = job->format.depth_bits == 8
                            ? 0.02f + 0.96f * random_unit((Bits)(first + lane_index()), 0)
                            : real(0.5f);
    codes[0] = (Bits)to_whole(minimum_of(shown.x, 1) * full + dither);
    codes[1] = (Bits)to_whole(minimum_of(shown.y, 1) * full + dither);
    codes[2] = (Bits)to_whole(minimum_of(shown.z, 1) * full + dither);
  }
  codes[3] = (Bits)to_whole(alpha * full + 0.5f);
  if (job->format.depth_bits == 8) {
    store_whole(job->words + first,
                (Whole)(codes[0] | codes[1] << 8 | codes[2] << 16 | codes[3] << 24));
  } else {
    const Whole words[2] = {(Whole)(codes[0] | codes[1] << 16), (Whole)(codes[2] | codes[3] << 16)};
    store_words(job->words + 2 * (size_t)first, words, 2);
  }
}
