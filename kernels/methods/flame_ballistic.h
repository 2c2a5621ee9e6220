// Lyes and Hawick: a fixed pool, reborn on a disc, flying up with a slight sideways acceleration.
#pragma once
#include "motion.h"

enum {
  BALLISTIC_PUSH_X = FIRST_OWN_ROW,
  BALLISTIC_PUSH_Y,
  BALLISTIC_ROWS
}; // velocity gained a step

typedef struct {
  MotionJob motion;
  float speed_m_per_s[2], life[2], deviation_m_per_s2, inward_per_s2, radius_m;
  float wind_m_per_s2[2];
  float start_green[2], start_blue[2], end_green[2], end_blue[2];
} FlameBallistic;

KERNEL void ballistic_publish(const FlameBallistic *job, int first) {
  Look look = look_begin(&job->motion, first);
  const Real central = maximum_of(1.0f - length(emitter_place(&job->motion.emitter, look.key)), 0);
  const Real green = blend(random_between(job->start_green, look.key, 20) * central,
                           random_between(job->end_green, look.key, 21), look.spent);
  const Real blue = blend(random_between(job->start_blue, look.key, 22) * central,
                          random_between(job->end_blue, look.key, 23), look.spent);
  // The paper's colours are as a screen shows them, and frames are linear.
  look.colour = vector(real(1), power(green + 1e-6f, 2.2f), power(blue + 1e-6f, 2.2f));
  look.alpha = 1.0f - look.spent;
  look.radius_m = real(job->radius_m);
  look_publish(&job->motion, first, &look);
}

KERNEL void flame_ballistic(const FlameBallistic *job, int first) {
  const MotionJob *base = &job->motion;
  if (base->publishing) {
    ballistic_publish(job, first);
    return;
  }
  Motion motion = motion_load(base, first);
  motion.position = add_scaled(motion.position, motion.velocity, real(base->step_s));
  motion.age += 1.0f;
  motion.velocity.x +=
      row_load(&base->rows, BALLISTIC_PUSH_X, first) + job->wind_m_per_s2[0] * base->step_s;
  motion.velocity.y +=
      row_load(&base->rows, BALLISTIC_PUSH_Y, first) + job->wind_m_per_s2[1] * base->step_s;
  const Mask born = motion.age >= motion.life; // at once, so the pool is always full
  if (any_lane(born)) {
    const Bits key = fresh_key(base, first);
    const Vector place = scale(emitter_place(&base->emitter, key), real(base->emitter.radius_m));
    motion_bear(base, first, &motion, born, key, place,
                vector(real(0), real(0), random_between(job->speed_m_per_s, key, 24)),
                random_between(job->life, key, 25));
    row_merge(base, BALLISTIC_PUSH_X, first, born,
              base->step_s * (job->deviation_m_per_s2 * random_signed(key, 26) -
                              job->inward_per_s2 * place.x));
    row_merge(base, BALLISTIC_PUSH_Y, first, born,
              base->step_s * (job->deviation_m_per_s2 * random_signed(key, 27) -
                              job->inward_per_s2 * place.y));
  }
  motion_store(base, first, &motion);
}
