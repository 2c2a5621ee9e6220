// Baekkelund, Laszlo and Starr: three forces, weighted by a heat that falls from 1 to 0.
#pragma once
#include "motion.h"
#include "noise.h"

typedef struct {
  MotionJob motion;
  Fractal fractal;
  float speed_m_per_s[2], life[2], cooling_per_s;
  float rise_m_per_s2, gust_m_per_s2[3], turbulence_m_per_s2, turbulence_per_m, turbulence_per_s;
  float radius_m, weight, stretch_s, kelvin[2];
} FlameFractal;

KERNEL Real fractal_heat(const FlameFractal *job, Real age_s) {
  return clamp(1.0f - job->cooling_per_s * age_s, 0, 1);
}

// Cool particles rise less, and feel more of the wind and the turbulence.
KERNEL Vector fractal_force(const FlameFractal *job, Vector position, Real heat) {
  const Bits key = bits_of(job->motion.layer_key);
  const Real time = real(job->motion.time_s * job->turbulence_per_s);
  const Real gust =
      0.5f +
      0.5f *
          fractal_noise(&job->fractal, key + 1u, vector(0.4f * time, real(0.5f), real(0.5f))).value;
  Vector at = scale(position, real(job->turbulence_per_m));
  at.z -= time;
  const Vector turbulence =
      scale(fractal_noise(&job->fractal, key, at).gradient, real(job->turbulence_m_per_s2));
  Vector force = scale(add_scaled(turbulence, vector_of(job->gust_m_per_s2), gust), 1.0f - heat);
  force.z += job->rise_m_per_s2 * heat;
  return force;
}

KERNEL void fractal_publish(const FlameFractal *job, int first) {
  Look look = look_begin(&job->motion, first);
  const Real heat = fractal_heat(job, look.age_s);
  look.kelvin = blend(real(job->kelvin[0]), real(job->kelvin[1]), heat);
  look.radius_m = job->radius_m * (0.5f + 0.5f * heat);
  look.density = job->weight * heat * smoothstep(look.age_s * (0.25f / job->motion.step_s));
  if (job->stretch_s > 0) { // along its velocity, keeping its mass
    const Vector v = scale(look.velocity, real(job->stretch_s));
    const Triangle streak = {v.x * v.x, v.y * v.x, v.y * v.y, v.z * v.x, v.z * v.y, v.z * v.z};
    const Real squared = look.radius_m * look.radius_m;
    const Triangle shape = cholesky(add_to_diagonal(streak, squared), 0.5f * squared);
    look.density *= squared * look.radius_m / lower_determinant(shape);
    publish_shape(&job->motion.frame, first, shape, 10);
  }
  look_publish(&job->motion, first, &look);
}

KERNEL void flame_fractal(const FlameFractal *job, int first) {
  const MotionJob *base = &job->motion;
  if (base->publishing) {
    fractal_publish(job, first);
    return;
  }
  Mask born;
  Motion motion = motion_step(base, first, &born);
  if (any_lane(born)) {
    const Bits key = fresh_key(base, first);
    motion_bear(
        base, first, &motion, born, key,
        scale(emitter_place(&base->emitter, key), real(base->emitter.radius_m)),
        vector(real(0), real(0), random_between(job->speed_m_per_s, key, FIRST_METHOD_DRAW)),
        random_between(job->life, key, FIRST_METHOD_DRAW + 1));
  }
  const Real heat = fractal_heat(job, motion.age * base->step_s);
  motion.velocity =
      add_scaled(motion.velocity, fractal_force(job, motion.position, heat), real(base->step_s));
  motion_kill(base, first, &motion, heat <= 0.0f);
  motion_store(base, first, &motion);
}
