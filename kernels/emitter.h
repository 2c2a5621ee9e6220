// Where particles are born.
#pragma once
#include "random.h"
#include "vector.h"

typedef enum { EMITTER_DISC, EMITTER_SQUARE, EMITTER_SPHERE } EmitterShape;
typedef enum { SPREAD_EVEN, SPREAD_RADIAL, SPREAD_GAUSSIAN } EmitterSpread;

typedef struct {
  int shape, spread;
  float radius_m;
} Emitter;

// Draws below this number are the emitter's and the swarm's.
enum { FIRST_METHOD_DRAW = 16 };

// Box and Muller's transform; uses two draws.
KERNEL Real random_normal(Bits key, uint32_t draw) {
  const Real size =
      square_root(maximum_of(-2 / LOG2_E * log_two(1.0f - random_unit(key, draw)), 0));
  return size * phase_of(random_unit(key, draw + 1)).sine;
}

// A place in the emitter, in radii from its centre.
KERNEL Vector emitter_place(const Emitter *emitter, Bits key) {
  const float solid = emitter->shape == EMITTER_SPHERE ? 1 : 0;
  if (emitter->spread ==
      SPREAD_GAUSSIAN) { // three sigmas to the radius; the few beyond go on the rim
    const Vector place =
        scale(vector(random_normal(key, 0), random_normal(key, 2), solid * random_normal(key, 4)),
              real(1 / 3.0f));
    return scale(place, 1.0f / maximum_of(length(place), 1));
  }
  if (emitter->shape == EMITTER_SQUARE)
    return vector(random_signed(key, 0), random_signed(key, 1), real(0));
  Real reach = random_unit(key, 0);
  if (emitter->spread == SPREAD_EVEN) reach = power(reach + 1e-9f, 1 / (2 + solid));
  const Phase around = phase_of(random_unit(key, 1));
  if (emitter->shape == EMITTER_DISC)
    return vector(reach * around.cosine, reach * around.sine, real(0));
  const Real z = random_signed(key, 2), ring = square_root(1.0f - z * z);
  return scale(vector(ring * around.cosine, ring * around.sine, z), reach);
}
