// What objects are made of: soil, stone, wood, bark, coal and wax, and the char that fire leaves.
#pragma once
#include "noise.h"
#include "shade.h"

// A point of a surface.
typedef struct {
  Vector grain_m;
  Real tone, cut;
  Real heat, charred; // both from 0 to 1
  Real upward;        // its normal's z
  Real pixel_m;
} Spot;

typedef struct {
  Vector albedo;
  Vector slope; // of its relief, in the grain's space
  Real glow;    // 1 in the hottest cracks
} Coat;

// Detail fades out as it gets finer than the pixels, so that nothing sparkles.
KERNEL Real resolved(const Spot *spot, float per_m) {
  return clamp(1.6f - 2.4f * per_m * spot->pixel_m, 0, 1);
}

// Octaves of noise, with a gradient by the metre. `stretch` draws it out along the grain.
LONG_KERNEL Noise mottle(const Spot *spot, uint32_t key, float per_m, float stretch, int octaves,
                         float gain) {
  Noise sum = {real(0), {real(0), real(0), real(0)}};
  Vector at = spot->grain_m;
  float strength = 1;
  for (int octave = 0; octave < octaves; octave++, per_m *= 2.3f, strength *= gain) {
    const Real weight = strength * resolved(spot, per_m);
    if (!any_lane(weight > 0.0f)) break;
    const Vector squeeze = vector(real(per_m), real(per_m), real(per_m / stretch));
    const Noise noise = smooth_noise(bits_of(key + (uint32_t)octave), multiply(at, squeeze));
    sum.value += weight * noise.value;
    sum.gradient = add_scaled(sum.gradient, multiply(noise.gradient, squeeze), weight);
  }
  return sum;
}

// Worley's cells, one to a unit.
typedef struct {
  Vector offset; // from the nearest cell's seed
  Real border;   // how much farther the next seed is
  Real tone;
} Cell;

// Searching a `side` of 2 cells finds every seed within half a unit, and one of 3 nearly all
// borders.
KERNEL Cell nearest_cell(uint32_t key, Vector at, int side) {
  const float back = 0.5f * (float)(side - 1);
  const Vector corner = vector(round_down(at.x - back), round_down(at.y - back),
                               round_down(at.z - back)),
               inside = subtract(at, corner);
  Cell cell = {inside, real(9), real(0)};
  Real least = real(9);
  for (int near = 0; near < side * side * side; near++) {
    const int x = near % side, y = near / side % side, z = near / side / side;
    const Bits bits = corner_key(bits_of(key), to_whole(corner.x) + x, to_whole(corner.y) + y,
                                 to_whole(corner.z) + z);
    const Vector seed =
        scale(vector(to_real((Whole)(bits & 255u)), to_real((Whole)(bits >> 8 & 255u)),
                     to_real((Whole)(bits >> 16 & 255u))),
              real(1 / 256.0f));
    const Vector offset =
        subtract(vector(inside.x - (float)x, inside.y - (float)y, inside.z - (float)z), seed);
    const Real squared = dot(offset, offset);
    const Mask nearer = squared < least;
    cell.border = minimum(cell.border, maximum(squared, least));
    least = minimum(least, squared);
    cell.offset = choose_vector(nearer, offset, cell.offset);
    cell.tone = choose(nearer, to_real((Whole)(bits >> 24)) * (1 / 256.0f), cell.tone);
  }
  cell.border = square_root(cell.border) - square_root(least);
  return cell;
}

KERNEL Vector mix_colours(Vector from, Vector to, Real amount) {
  return add_scaled(from, subtract(to, from), amount);
}

// Trodden earth, with grit and a few pebbles.
KERNEL void coat_soil(const Spot *spot, Coat *coat) {
  const Noise earth = mottle(spot, 1, 2.5f, 1, 6, 0.7f);
  Real shade = 1.0f + 0.55f * earth.value;
  coat->slope = scale(earth.gradient, real(0.011f));
  const Real seen = resolved(spot, 45);
  if (any_lane(seen > 0.0f)) {
    const Cell cell = nearest_cell(
        2, add_scaled(scale(spot->grain_m, real(38)), earth.gradient, real(0.003f)), 2);
    const Real radius = 0.05f + 0.45f * cell.tone * cell.tone, out = length(cell.offset) / radius;
    const Real pebble = seen * smoothstep(5.0f - 5.0f * out);
    coat->slope = add_scaled(coat->slope, cell.offset, -1.6f * pebble / radius);
    shade *= 1.0f + pebble * (1.2f * cell.tone - 0.5f);
  }
  coat->albedo = scale(coat->albedo, maximum_of(shade, 0.15f));
}

KERNEL void coat_stone(const Spot *spot, Coat *coat) {
  const Noise rock = mottle(spot, 3, 16, 1, 5, 0.62f);
  coat->slope = scale(rock.gradient, real(0.0045f));
  const Vector tint = vector(0.85f + 0.35f * spot->tone, real(1), 1.1f - 0.3f * spot->tone);
  const Real soot = smoothstep(2.2f * spot->heat + 0.5f * rock.value);
  coat->albedo = scale(multiply(coat->albedo, tint),
                       maximum_of(1.0f + 0.7f * rock.value, 0.2f) * (1.0f - 0.7f * soot));
}

KERNEL void coat_wood(const Spot *spot, bool bark, Coat *coat) {
  const Noise fibre = mottle(spot, 4, bark ? 55.0f : 40.0f, bark ? 5.0f : 14.0f, 3, 0.6f);
  const Real ring = phase_of(170.0f * length(vector(spot->grain_m.x, spot->grain_m.y, real(0))) +
                             0.9f * fibre.value)
                        .sine *
                    resolved(spot, 170);
  const Real rough = bark ? 1.0f - spot->cut : real(0), furrow = absolute(fibre.value);
  coat->slope = scale(fibre.gradient,
                      0.0008f + rough * choose(fibre.value > 0.0f, real(0.011f), real(-0.011f)));
  const Real planed = (bark ? 2.2f : 1.0f) * (1.0f + 0.15f * ring + 0.3f * fibre.value);
  coat->albedo =
      scale(coat->albedo, (0.8f + 0.4f * spot->tone) * blend(planed, 0.35f + 2.6f * furrow, rough));
}

// Char splits into blocks. The cracks glow, and breathe with the draught; ash lies on top.
LONG_KERNEL void coat_char(const Spot *spot, float time_s, Coat *coat) {
  const Noise rough = mottle(spot, 5, 30, 1, 3, 0.6f);
  const Real charred = smoothstep(3.0f * spot->charred - 0.6f +
                                  0.9f * rough.value * minimum_of(4.0f * spot->charred, 1));
  const Vector squeeze = vector(real(52), real(52), real(66));
  const Cell block = nearest_cell(
      6, add_scaled(multiply(spot->grain_m, squeeze), rough.gradient, real(0.003f)), 3);
  const Real blur = 0.1f + 60.0f * spot->pixel_m,
             crack = (1.0f - smoothstep(block.border / blur)) * (0.16f / blur);
  const Vector drift = vector(real(0.35f * time_s), real(0.2f * time_s), real(-0.8f * time_s));
  const Real breath = lattice_noise(bits_of(7), add_scaled(drift, spot->grain_m, real(17)));
  const Real heat =
      clamp(spot->heat * (1.0f + 0.55f * breath + 0.5f * rough.value) - 0.05f, 0, 1.1f);
  const Real ash = smoothstep(2.5f * rough.value + 1.2f * block.tone + 0.6f * spot->upward - 0.9f) *
                   smoothstep(5.0f * spot->heat) * (1.0f - crack);
  coat->albedo =
      mix_colours(coat->albedo, grey((0.018f + 0.13f * ash) * (1.0f - 0.6f * crack)), charred);
  coat->slope = mix_colours(
      coat->slope,
      add_scaled(scale(rough.gradient, real(0.004f)), block.offset, -1.1f * resolved(spot, 60)),
      charred);
  // A block glows from its edges inward as it gets hotter.
  const Real face = heat * heat * (0.75f - 0.3f * ash) * (0.7f + 0.3f * block.tone) *
                    (1.0f - 0.3f * smoothstep(2.0f * block.border));
  coat->glow =
      charred * maximum(face, square_root(heat) * minimum_of(crack, 1) * smoothstep(3.0f * heat));
}

KERNEL Coat material_coat(int material, const float colour[3], Spot spot, float time_s,
                          Mask active) {
  Coat coat = {vector_of(colour), grey(real(0)), real(0)};
  if (material == MATERIAL_SOIL) coat_soil(&spot, &coat);
  if (material == MATERIAL_STONE) coat_stone(&spot, &coat);
  if (material == MATERIAL_WOOD || material == MATERIAL_BARK)
    coat_wood(&spot, material == MATERIAL_BARK, &coat);
  if (any_lane(active & (spot.charred > 0.0f))) coat_char(&spot, time_s, &coat);
  return coat;
}
