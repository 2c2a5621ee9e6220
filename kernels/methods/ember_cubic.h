// Wiggs's polynomial paths: straight in x and y and cubic in z, stepped by forward differences.
#pragma once
#include "methods/wiggs.h"

// The first and second differences of the upward velocity, from step to step.
enum { CUBIC_SECOND = FIRST_OWN_ROW, CUBIC_THIRD, CUBIC_ROWS };

typedef struct {
  WiggsJob wiggs;
  float range, offset, start, increment, entry, exit, life[2];
} EmberCubic;

typedef struct {
  Real a, b, c, d;
} Cubic;

KERNEL Real cubic_at(const Cubic *z, Real t) { return ((z->a * t + z->b) * t + z->c) * t + z->d; }

// The first step, counted from `start`, at which z has reached `entry`. The thesis walks there.
// Bisection finds the same step, once a hump that reaches it counts for every step after.
KERNEL Real cubic_entry(const EmberCubic *job, const Cubic *z) {
  const Real root = square_root(maximum_of(z->b * z->b - 3.0f * z->a * z->c, 0));
  const Real last = real(-job->start / job->increment);
  const Real hump =
      nearest(clamp(((-z->b - root) / (3.0f * z->a) - job->start) / job->increment, 0, 1e6f));
  const Mask hump_reaches = cubic_at(z, job->start + hump * job->increment) >= job->entry;
  Real low = real(-1), high = only(cubic_at(z, real(job->start)) < job->entry, nearest(last));
  while (any_lane(high - low > 1.0f)) {
    const Real middle = -round_down(-0.5f * (low + high));
    const Mask reached = (cubic_at(z, job->start + middle * job->increment) >= job->entry) |
                         (hump_reaches & (middle >= hump)) | (middle == high);
    high = choose(reached, middle, high);
    low = choose(reached, low, middle);
  }
  return high;
}

KERNEL void cubic_bear(const EmberCubic *job, int first, Motion *motion, Mask born) {
  const MotionJob *base = &job->wiggs.motion;
  const Bits key = fresh_key(base, first);
  const float range = job->range, h = job->increment, unit_m = job->wiggs.unit_m,
              pace = unit_m / base->step_s;
  const Cubic z = {range * random_unit(key, 0) + 1e-6f, range * random_signed(key, 1),
                   range * random_signed(key, 2),
                   range * random_signed(key, 3) + job->offset * random_signed(key, 4)};
  const Real t = job->start + cubic_entry(job, &z) * h, slope_x = range * random_signed(key, 5),
             slope_y = range * random_signed(key, 6);
  const Vector place =
      vector(slope_x * t + range * random_signed(key, 7) + job->offset * random_signed(key, 8),
             slope_y * t + range * random_signed(key, 9) + job->offset * random_signed(key, 10),
             cubic_at(&z, t) - job->entry);
  const Real rise = h * (z.a * (3.0f * t * (t + h) + h * h) + z.b * (2.0f * t + h) + z.c);
  const Real to_zero = nearest(-t / h);
  const Real life =
      nearest(round_down((job->life[1] - job->life[0]) * to_zero * random_unit(key, 11)) +
              job->life[0] * to_zero);
  motion_bear(base, first, motion, born, key, scale(place, real(unit_m)),
              scale(vector(slope_x * h, slope_y * h, rise), real(pace)), maximum_of(life, 1));
  row_merge(base, CUBIC_SECOND, first, born, pace * h * h * (6.0f * z.a * (t + h) + 2.0f * z.b));
  row_merge(base, CUBIC_THIRD, first, born, pace * 6 * h * h * h * z.a);
}

KERNEL void ember_cubic(const EmberCubic *job, int first) {
  const MotionJob *base = &job->wiggs.motion;
  if (base->publishing) {
    wiggs_publish(&job->wiggs, first);
    return;
  }
  Mask born;
  Motion motion = motion_step(base, first, &born);
  const Real second = row_load(&base->rows, CUBIC_SECOND, first);
  motion.velocity.z += second;
  row_store(&base->rows, CUBIC_SECOND, first, second + row_load(&base->rows, CUBIC_THIRD, first));
  motion_kill(base, first, &motion,
              (motion.position.z > (job->exit - job->entry) * job->wiggs.unit_m) &
                  (motion.age < motion.life));
  if (any_lane(born)) cubic_bear(job, first, &motion, born);
  motion_store(base, first, &motion);
}
