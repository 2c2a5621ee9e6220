// Smooth noise.
#pragma once
#include "random.h"
#include "vector.h"

KERNEL Bits corner_key(Bits key, Whole x, Whole y, Whole z) {
  return random_mix(key + (Bits)x * 0x8da6b343u + (Bits)y * 0xd8163841u + (Bits)z * 0xcb1ab31fu);
}

typedef struct {
  Real value;
  Vector gradient;
} Noise;

// Blends, between the whole-numbered points, a random value in [-1, 1) and a random slope at each.
// Values alone show the grid, and slopes alone are zero on it.
KERNEL Noise blended_noise(Bits key, Vector at, float value_weight, float slope_weight) {
  const Vector corner = vector(round_down(at.x), round_down(at.y), round_down(at.z)),
               t = subtract(at, corner);
  const Vector ease = vector(smoothstep(t.x), smoothstep(t.y), smoothstep(t.z));
  const Vector rate =
      scale(vector(t.x * (1.0f - t.x), t.y * (1.0f - t.y), t.z * (1.0f - t.z)), real(6));
  Noise noise = {real(0), {real(0), real(0), real(0)}};
  UNROLL
  for (int index = 0; index < 8; index++) {
    const int x = index & 1, y = index >> 1 & 1, z = index >> 2;
    const Bits here =
        corner_key(key, to_whole(corner.x) + x, to_whole(corner.y) + y, to_whole(corner.z) + z);
    const Vector w =
        vector(x ? ease.x : 1.0f - ease.x, y ? ease.y : 1.0f - ease.y, z ? ease.z : 1.0f - ease.z);
    Real value = value_weight * random_signed(here, 0);
    if (slope_weight != 0) {
      const Vector bytes = vector(to_real((Whole)(here & 255u)), to_real((Whole)(here >> 8 & 255u)),
                                  to_real((Whole)(here >> 16 & 255u)));
      const Vector slope = scale(vector(bytes.x - 127.5f, bytes.y - 127.5f, bytes.z - 127.5f),
                                 real(slope_weight / 127.5f));
      value += dot(slope, vector(t.x - (float)x, t.y - (float)y, t.z - (float)z));
      noise.gradient = add_scaled(noise.gradient, slope, w.x * w.y * w.z);
    }
    noise.value += value * w.x * w.y * w.z;
    const Vector change =
        vector((x ? rate.x : -rate.x) * w.y * w.z, (y ? rate.y : -rate.y) * w.x * w.z,
               (z ? rate.z : -rate.z) * w.x * w.y);
    noise.gradient = add_scaled(noise.gradient, change, value);
  }
  return noise;
}

LONG_KERNEL Real lattice_noise(Bits key, Vector at) { return blended_noise(key, at, 1, 0).value; }
LONG_KERNEL Noise smooth_noise(Bits key, Vector at) { return blended_noise(key, at, 0.5f, 0.6f); }

// Musgrave's fractal sum: each octave is `lacunarity` times finer and lacunarity^-dimension as
// strong, and `cutoff` counts them, the last in part.
typedef struct {
  float dimension, lacunarity, cutoff;
} Fractal;

// Its value stays within -1 and 1.
KERNEL Noise fractal_noise(const Fractal *fractal, Bits key, Vector at) {
  const Real gain = power(real(fractal->lacunarity), -fractal->dimension);
  Noise sum = {real(0), {real(0), real(0), real(0)}};
  Real strength = real(1), total = real(0);
  float frequency = 1;
  for (int octave = 0; (float)octave < fractal->cutoff; octave++) {
    const Real weight = strength * fminf(fractal->cutoff - (float)octave, 1);
    const Noise noise = smooth_noise(key + (uint32_t)octave * 7919u, scale(at, real(frequency)));
    sum.value += weight * noise.value;
    sum.gradient = add_scaled(sum.gradient, noise.gradient, weight * frequency);
    total += weight;
    strength *= gain;
    frequency *= fractal->lacunarity;
  }
  sum.value /= total;
  sum.gradient = scale(sum.gradient, 1.0f / total);
  return sum;
}

// A velocity, and the gradient of each of its components.
typedef struct {
  Vector velocity, x_gradient, y_gradient, z_gradient;
} Flow;

enum { SWIRL_WAVES = 12 };

// A shear wave. Its velocity is across its direction, so it neither gathers nor spreads the air.
typedef struct {
  float turns_per_m[3], phase_turns;
  float velocity_m_per_s[3];
} SwirlWave;

KERNEL void add_swirl(Flow *flow, const SwirlWave waves[SWIRL_WAVES], Vector at, Real strength) {
  for (int index = 0; index < SWIRL_WAVES; index++) {
    const SwirlWave *wave = &waves[index];
    const Vector direction = vector_of(wave->turns_per_m), peak = vector_of(wave->velocity_m_per_s);
    const Phase phase = phase_of(dot(direction, at) + wave->phase_turns);
    flow->velocity = add_scaled(flow->velocity, peak, phase.sine * strength);
    const Vector slope = scale(peak, phase.cosine * (strength * TWO_PI));
    flow->x_gradient = add_scaled(flow->x_gradient, direction, slope.x);
    flow->y_gradient = add_scaled(flow->y_gradient, direction, slope.y);
    flow->z_gradient = add_scaled(flow->z_gradient, direction, slope.z);
  }
}
