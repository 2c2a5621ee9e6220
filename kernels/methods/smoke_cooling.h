// Hou, Wang and Liu: puffs that cool exponentially, rise by their heat and drift with the wind.
#pragma once
#include "motion.h"

typedef struct {
  MotionJob motion;
  float start_k[2], ambient_k, cooling_per_s, lift_m_per_s2_k;
  float speed_m_per_s[2], scatter_m_per_s, wind_share, life[2], radius_m[2];
} SmokeCooling;

// Their equation 5, less the ambient temperature.
KERNEL Real smoke_excess_k(const SmokeCooling *job, Bits key, Real age_s) {
  return (random_between(job->start_k, key, FIRST_METHOD_DRAW) - job->ambient_k) *
         exponential(-job->cooling_per_s * age_s);
}

KERNEL void smoke_publish(const SmokeCooling *job, int first) {
  Look look = look_begin(&job->motion, first);
  const Real excess_k = smoke_excess_k(job, look.key, maximum_of(look.age_s, 0));
  look.kelvin = job->ambient_k + excess_k;
  // Their Alpha2; Alpha1 is the texture's.
  look.alpha = clamp((excess_k + 0.1f * phase_of(excess_k / TWO_PI).sine) /
                         fmaxf(job->start_k[1] - job->ambient_k, 1e-3f),
                     0, 1);
  look.density = smoothstep(40.0f * look.spent) * smoothstep(5.0f - 5.0f * look.spent);
  look.radius_m = blend(real(job->radius_m[0]), real(job->radius_m[1]), look.spent);
  look_publish(&job->motion, first, &look);
}

KERNEL void smoke_cooling(const SmokeCooling *job, int first) {
  const MotionJob *base = &job->motion;
  if (base->publishing) {
    smoke_publish(job, first);
    return;
  }
  Mask born;
  Motion motion = motion_step(base, first, &born);
  // Equations 4 and 9, with the force at the step's start. Sideways it tends to the wind, plus a
  // drift of its own.
  const Bits own = own_key(base, first);
  motion.velocity.z += base->step_s * job->lift_m_per_s2_k *
                       smoke_excess_k(job, own, (motion.age - 1.0f) * base->step_s);
  motion.velocity.x = blend(motion.velocity.x,
                            base->wind_m_per_s[0] + job->scatter_m_per_s * random_normal(own, 20),
                            real(job->wind_share));
  motion.velocity.y = blend(motion.velocity.y,
                            base->wind_m_per_s[1] + job->scatter_m_per_s * random_normal(own, 22),
                            real(job->wind_share));
  if (any_lane(born)) {
    const Bits key = fresh_key(base, first);
    motion_bear(base, first, &motion, born, key,
                scale(emitter_place(&base->emitter, key), real(base->emitter.radius_m)),
                vector(real(0), real(0), random_between(job->speed_m_per_s, key, 24)),
                random_between(job->life, key, 25));
  }
  motion_store(base, first, &motion);
}
