// One place on the coarse net of pixels at which the objects' light is found.
#pragma once
#include "vector.h"

#define NOWHERE 1e9f // the position of a knot whose ray meets nothing

typedef struct {
  Vector position, normal;
  Vector light[3]; // toward it, and as long as it is strong, for R, G and B
} Knot;

enum { KNOT_FLOATS = 16 };

KERNEL Knot knot_load(const float *knots, Whole index) {
  Real parts[KNOT_FLOATS];
  UNROLL
  for (int part = 0; part < KNOT_FLOATS; part += 4)
    gather_four(knots + part, index * (int)KNOT_FLOATS, parts + part);
  const Knot knot = {{parts[0], parts[1], parts[2]},
                     {parts[3], parts[4], parts[5]},
                     {{parts[6], parts[7], parts[8]},
                      {parts[9], parts[10], parts[11]},
                      {parts[12], parts[13], parts[14]}}};
  return knot;
}

KERNEL void knot_store(float *knots, Whole index, const Knot *knot) {
  const Vector parts[5] = {knot->position, knot->normal, knot->light[0], knot->light[1],
                           knot->light[2]};
  for (int lane = 0; lane < LANES; lane++) {
    UNROLL
    for (int part = 0; part < 5; part++) {
      float *to = knots + (size_t)LANE(index, lane) * KNOT_FLOATS + (size_t)3 * part;
      to[0] = LANE(parts[part].x, lane), to[1] = LANE(parts[part].y, lane),
      to[2] = LANE(parts[part].z, lane);
    }
  }
}

// About 1 if the knot lies on the same surface as a point, and much less if not. `per_m` is over
// the net's spacing there.
KERNEL Real knot_likeness(const Knot *knot, Vector position, Vector normal, Real per_m) {
  const Real off = dot(subtract(knot->position, position), normal) * per_m,
             alike = maximum_of(dot(knot->normal, normal), 0);
  return only(knot->position.x < 0.1f * NOWHERE,
              (alike * alike + 0.01f) / (1.0f + 4.0f * off * off));
}
