// Smooth noise.
#pragma once
#include "random.h"
#include "vector.h"

KERNEL Bits corner_key(Bits key, Whole x, Whole y, Whole z) {
  return random_mix(key + (Bits)x * 0x8da6b343u + (Bits)y * 0xd8163841u + (Bits)z * 0xcb1ab31fu);
}

// Random values in [-1, 1) at the whole-numbered points, blended smoothly between them.
KERNEL Real lattice_noise(Bits key, Vector at) {
  const Vector corner = vector(round_down(at.x), round_down(at.y), round_down(at.z));
  const Vector weight =
      vector(smoothstep(at.x - corner.x), smoothstep(at.y - corner.y), smoothstep(at.z - corner.z));
  Real sum = real(0);
  UNROLL
  for (int index = 0; index < 8; index++) {
    const int x = index & 1, y = index >> 1 & 1, z = index >> 2;
    const Bits here =
        corner_key(key, to_whole(corner.x) + x, to_whole(corner.y) + y, to_whole(corner.z) + z);
    sum += random_signed(here, 0) * (x ? weight.x : 1.0f - weight.x) *
           (y ? weight.y : 1.0f - weight.y) * (z ? weight.z : 1.0f - weight.z);
  }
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
