// Turns a bin's summed density and temperature into light and opacity.
#pragma once
#include "model/settings.h"
#include "vector.h"

// The glow table is even in 1 / T, in which a blackbody's logarithm is nearly straight.
enum { GLOW_STEPS = 512 };
#define COLDEST_GLOW_K 500.0f

typedef struct {
  float start_k, per_kelvin, rise[3];
} RampSegment;

typedef struct {
  int model;          // ShadeModel
  int falloff_degree; // see slab.h
  float extinction_per_m;
  int segment_count;
  float ramp_start[3];
  RampSegment segments[MAX_RAMP_STOPS - 1];
  float per_sheet_density, sheet_width, core;
  float glow[GLOW_STEPS + 2]
            [4]; // R, G and B, for a flame per metre of sheet; and its share of soot
} Shader;

KERNEL int shader_channels(int model) {
  return model == MODEL_COLOUR || model == MODEL_SCATTER ? 4 : 2;
}
KERNEL bool takes_alpha(int model) { return shader_channels(model) > 2 || model == MODEL_SMOKE; }

// What a stretch of ray would give if it did not dim itself, and its optical depth.
typedef struct {
  Vector light;
  Real depth;
} Glow;

KERNEL Glow glow_none(void) {
  const Glow none = {{real(0), real(0), real(0)}, real(0)};
  return none;
}

KERNEL Vector ramp_colour(const Shader *shader, Real kelvin) {
  Vector colour = vector_of(shader->ramp_start);
  for (int index = 0; index < shader->segment_count; index++) {
    const RampSegment *segment = &shader->segments[index];
    colour = add_scaled(colour, vector_of(segment->rise),
                        clamp((kelvin - segment->start_k) * segment->per_kelvin, 0, 1));
  }
  return colour;
}

// Its depth is the share of the usual soot.
KERNEL Glow sooty_glow(const Shader *shader, Real per_kelvin) {
  const Real place = clamp(per_kelvin * (COLDEST_GLOW_K * GLOW_STEPS), 0, GLOW_STEPS);
  const Whole entry = to_whole(place);
  Real hotter[4], cooler[4];
  gather_four(shader->glow[0], entry * 4, hotter);
  gather_four(shader->glow[1], entry * 4, cooler);
  const Real between = place - to_real(entry);
  const Glow glow = {{blend(hotter[0], cooler[0], between), blend(hotter[1], cooler[1], between),
                      blend(hotter[2], cooler[2], between)},
                     hotter[3]};
  return glow;
}

KERNEL Vector blackbody_glow(const Shader *shader, Real per_kelvin) {
  return sooty_glow(shader, per_kelvin).light;
}

// `smoke` is a ramp of one colour.
KERNEL Vector temperature_colour(const Shader *shader, Real kelvin) {
  const bool glows = shader->model == MODEL_FLAME || shader->model == MODEL_EMBER;
  return glows ? blackbody_glow(shader, 1.0f / maximum_of(kelvin, 1)) : ramp_colour(shader, kelvin);
}

// Every model but `flame` glows as much as it absorbs. `stretch` is the ray's length
// per unit of depth.
KERNEL Glow shade_absorber(const Shader *shader, int model, const Real *bin, Real stretch) {
  const Real inverse = 1.0f / maximum_of(bin[0], 1e-25f);
  const Vector colour = model == MODEL_COLOUR ? scale(vector(bin[1], bin[2], bin[3]), inverse)
                                              : temperature_colour(shader, bin[1] * inverse);
  Glow glow;
  glow.depth = maximum_of(bin[0], 0) * (stretch * shader->extinction_per_m);
  glow.light = scale(colour, glow.depth);
  return glow;
}

// A flame burns where fuel meets air: in a sheet around one level of the summed density. `x` runs
// from -1 to 1 across the sheet. It follows the density's square root, which is near to straight at
// the rim of a sphere and so can be interpolated between bins.
KERNEL Real sheet_place(const Shader *shader, Real density) {
  return (square_root(maximum_of(density, 0) * shader->per_sheet_density) - 1.0f) *
         (1 / shader->sheet_width);
}

// A bump across the sheet, and a lesser glow in the fuel behind it.
KERNEL Real sheet_profile(const Shader *shader, Real x) {
  const Real u = clamp(x, -1, 1), v = 1.0f - u * u;
  return v * v + shader->core * (0.5f + u * (0.75f - 0.25f * u * u));
}

KERNEL Real sheet_antiderivative(const Shader *shader, Real x) {
  const Real u = clamp(x, -1, 1), u2 = u * u;
  return u * (1.0f + u2 * (u2 * 0.2f - 2 / 3.0f)) +
         shader->core * (0.5f * u + u2 * (0.375f - 0.0625f * u2) + maximum_of(x - 1.0f, 0));
}

// The `flame` model, from the middle of the bin before to the middle of this one. Averaging the
// profile through its antiderivative finds a sheet much thinner than a step, without bands.
KERNEL Glow shade_flame(const Shader *shader, const Real *bin, Real x_before, Real x,
                        Real length_m) {
  const Real change = x - x_before;
  const Real mean =
      choose(absolute(change) > 0.01f,
             (sheet_antiderivative(shader, x) - sheet_antiderivative(shader, x_before)) / change,
             sheet_profile(shader, 0.5f * (x + x_before)));
  const Real sheet_m = maximum_of(mean, 0) * length_m;
  const Real per_kelvin = (bin[-2] + bin[0]) / maximum_of(bin[-1] + bin[1], 1e-25f);
  const Glow metre = sooty_glow(shader, per_kelvin),
             glow = {scale(metre.light, sheet_m), metre.depth * sheet_m * shader->extinction_per_m};
  return glow;
}

// Returns (1 - exp(-depth)) / depth, the share of a stretch's own light that leaves it, and sets
// `clear` to exp(-depth). Both come from a series for exp(depth / 4), and are good to 0.00005.
KERNEL Real escaping_share(Real depth, Real *clear) {
  const Real y = minimum_of(depth, 40) * 0.25f;
  const Real series = 1.0f + y * (0.5f + y * (1 / 6.0f + y * (1 / 24.0f + y * (1 / 100.0f))));
  const Real root = 1.0f + y * series, square = root * root;
  *clear = 1.0f / (square * square);
  const Real share = 0.25f * series * (root + 1.0f) * (square + 1.0f) * *clear;
  return any_lane(depth > 40.0f) ? choose(depth > 40.0f, 1.0f / depth, share) : share;
}
