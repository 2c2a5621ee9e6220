// What Wiggs's three ember methods share. The thesis gives paths only, in its viewport's units.
#pragma once
#include "motion.h"

typedef struct {
  MotionJob motion;
  float unit_m, radius_m, kelvin[2];
} WiggsJob;

// A whole number from the first of a pair to the second.
KERNEL Real random_count(const float range[2], Bits key, uint32_t draw) {
  return minimum_of(round_down(range[0] + (range[1] + 1 - range[0]) * random_unit(key, draw)),
                    range[1]);
}

KERNEL void wiggs_publish(const WiggsJob *job, int first) {
  Look look = look_begin(&job->motion, first);
  look.radius_m = real(job->radius_m);
  look.kelvin = blend(real(job->kelvin[1]), real(job->kelvin[0]), look.spent);
  look_publish(&job->motion, first, &look);
}
