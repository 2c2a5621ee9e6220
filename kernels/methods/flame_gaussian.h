// Liu, Duan, Qian and Wang: Gaussian births, an acceleration that follows age, and a field of air.
#pragma once
#include "motion.h"
#include "noise.h"

typedef struct {
  MotionJob motion;
  float speed_m_per_s, speed_variance_m_per_s, mean_life, life_variance, core, core_life;
  float acceleration_m_per_s2, jitter_m_per_s2, air_m_per_s, air_per_m, air_per_s;
  float radius_m;
} FlameGaussian;

// 0 at birth, 1 in mid life, 0 again at three quarters and -1 at the end.
KERNEL Real gaussian_burn(Real spent) {
  return choose(spent < 0.5f, phase_of(0.5f * spent).sine, phase_of(spent - 0.5f).cosine);
}

// The wind and drifting gusts, both nothing at the emitter and whole a metre above it.
KERNEL Vector gaussian_air(const FlameGaussian *job, Vector position) {
  Vector at = scale(position, real(job->air_per_m));
  at.z -= job->motion.time_s * job->air_per_s;
  const Bits key = bits_of(job->motion.layer_key);
  const Vector gust =
      vector(lattice_noise(key, at), lattice_noise(key + 1u, at), lattice_noise(key + 2u, at));
  return scale(add_scaled(vector_of(job->motion.wind_m_per_s), gust, real(job->air_m_per_s)),
               square_root(clamp(position.z, 0, 1)));
}

KERNEL void gaussian_publish(const FlameGaussian *job, int first) {
  Look look = look_begin(&job->motion, first);
  // White, then yellow at a tenth of its life, red at eight tenths, and black.
  const Real spent = look.spent, white = clamp(1.0f - 10.0f * spent, 0, 1),
             yellow = clamp((0.8f - spent) / 0.7f, 0, 1);
  look.colour = vector(clamp((1.0f - spent) / 0.4f, 0, 1),
                       blend(yellow * yellow * 0.5f, real(1), white), white);
  look.alpha = 1.0f - spent;
  look.density = smoothstep(8.0f * spent); // or each would pop in at full strength
  look.radius_m = job->radius_m * (1.0f - 0.5f * spent);
  look_publish(&job->motion, first, &look);
}

enum {
  GAUSSIAN_AIR = FIRST_OWN_ROW,
  GAUSSIAN_ROWS = GAUSSIAN_AIR + 3
}; // the air's part of its velocity

KERNEL void flame_gaussian(const FlameGaussian *job, int first) {
  const MotionJob *base = &job->motion;
  if (base->publishing) {
    gaussian_publish(job, first);
    return;
  }
  Mask born;
  Motion motion = motion_step(base, first, &born);
  motion.velocity = subtract(motion.velocity, row_load_vector(&base->rows, GAUSSIAN_AIR, first));
  const Bits key = fresh_key(base, first);
  if (any_lane(born)) {
    const Vector place = emitter_place(&base->emitter, key);
    const Real life = (job->mean_life + job->life_variance * random_signed(key, 20)) *
                      (1.0f + only(length(place) < job->core, real(job->core_life)));
    motion_bear(base, first, &motion, born, key, scale(place, real(base->emitter.radius_m)),
                vector(real(0), real(0),
                       job->speed_m_per_s + job->speed_variance_m_per_s * random_signed(key, 21)),
                maximum_of(life, 1));
  }
  Vector push =
      scale(vector(random_signed(key, 22), random_signed(key, 23), random_signed(key, 24)),
            real(job->jitter_m_per_s2));
  push.z += job->acceleration_m_per_s2;
  const Real burn = gaussian_burn(clamp(motion.age / motion.life, 0, 1));
  const Vector air = gaussian_air(job, motion.position);
  motion.velocity = add(add_scaled(motion.velocity, push, burn * base->step_s), air);
  row_store_vector(&base->rows, GAUSSIAN_AIR, first, air);
  motion_store(base, first, &motion);
}
