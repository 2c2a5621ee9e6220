// Our embers: small spheres of char with mass and drag, in the flame's own air.
#pragma once
#include "air.h"
#include "motion.h"

enum { EMBER_KELVIN = FIRST_OWN_ROW, EMBER_ROWS };

typedef struct {
  MotionJob motion;
  AirField air; // no cells if the scene has no flame
  float centre_m[3], ground_m;
  float diameter_octaves[2], density_kg_per_m3, life[2], speed_m_per_s[2], scatter;
  float birth_k, cooling_s_per_m, twinkle_k, turbulence_m_per_s, bounce;
} EmberFlow;

KERNEL Real ember_diameter_m(const EmberFlow *job, Bits key) {
  return power_of_two(random_between(job->diameter_octaves, key, FIRST_METHOD_DRAW));
}

// Above the lattice the plume goes on as plumes do: wider with height, and slower by its cube root.
KERNEL Vector ember_air(const EmberFlow *job, Vector position) {
  const Vector wind = vector_of(job->motion.wind_m_per_s);
  Vector air = wind;
  if (job->air.cells[0]) {
    const float top_m =
        fmaxf(job->air.corner_m[2] + (float)(job->air.cells[2] - 9) / job->air.cells_per_m -
                  job->centre_m[2],
              1e-3f);
    const Real share = top_m / maximum_of(position.z, top_m);
    const Vector inside =
        air_sample(&job->air, add(scale(position, share), vector_of(job->centre_m))).velocity;
    air = add_scaled(wind, subtract(inside, wind), power(share, 1 / 3.0f));
  }
  // A gradient crossed with a fixed vector neither gathers nor spreads.
  const Vector drift = vector(real(0), real(0), real(-1.5f * job->motion.time_s));
  const Vector slope =
      smooth_noise(bits_of(job->motion.layer_key), scale(add(position, drift), real(5))).gradient;
  const Vector eddy = cross(slope, vector(real(0.3f), real(0.4f), real(0.87f)));
  return add_scaled(air, eddy, job->turbulence_m_per_s * smoothstep(position.z * 2.0f));
}

// How long the air takes to bring a sphere to its own speed: Stokes's drag with Schiller and
// Naumann's term, and a drag coefficient of no less than 0.44.
KERNEL Real drag_time_s(Real diameter_m, float density_kg_per_m3, Real slip_m_per_s) {
  const float air_kg_per_m3 = 1.2f, viscosity_pa_s = 1.8e-5f;
  const Real reynolds = air_kg_per_m3 / viscosity_pa_s * slip_m_per_s * diameter_m + 1e-6f;
  return density_kg_per_m3 * diameter_m * diameter_m /
         (18 * viscosity_pa_s *
          maximum(1.0f + 0.15f * power(reynolds, 0.687f), 0.44f / 24 * reynolds));
}

// Char glows at 1023 K in air of 1 m/s, and 1223 K at 4 m/s (Urban et al.).
KERNEL Real glow_kelvin(Real slip_m_per_s) {
  return 823.0f + 200.0f * square_root(minimum_of(slip_m_per_s, 16));
}

KERNEL void ember_publish(const EmberFlow *job, int first) {
  Look look = look_begin(&job->motion, first);
  look.radius_m = 0.5f * ember_diameter_m(job, look.key);
  look.position.z = maximum_of(look.position.z, job->ground_m);
  // It tumbles, showing now its hot face and now its cool one.
  const Real turns = look.age_s * (3.0f + 14.0f * random_unit(look.key, FIRST_METHOD_DRAW + 1));
  look.kelvin =
      row_load(&job->motion.rows, EMBER_KELVIN, first) + job->twinkle_k * phase_of(turns).sine;
  look.density = smoothstep(6.0f - 6.0f * look.spent);
  look_publish(&job->motion, first, &look);
}

KERNEL void ember_flow(const EmberFlow *job, int first) {
  const MotionJob *base = &job->motion;
  if (base->publishing) {
    ember_publish(job, first);
    return;
  }
  Mask born;
  Motion motion = motion_step(base, first, &born);
  if (any_lane(born)) {
    const Bits key = fresh_key(base, first);
    const Vector aim = normalise(vector(job->scatter * random_normal(key, 20),
                                        job->scatter * random_normal(key, 22), real(1)));
    motion_bear(base, first, &motion, born, key,
                scale(emitter_place(&base->emitter, key), real(base->emitter.radius_m)),
                scale(aim, random_between(job->speed_m_per_s, key, 24)),
                random_between(job->life, key, 25));
    row_merge(base, EMBER_KELVIN, first, born,
              job->birth_k * (1.0f + 0.06f * random_signed(key, 26)));
  }
  const Mask lands = motion.position.z < job->ground_m;
  motion.position.z = maximum_of(motion.position.z, job->ground_m);
  const Vector bounced =
      vector(0.6f * motion.velocity.x, 0.6f * motion.velocity.y, -job->bounce * motion.velocity.z);
  motion.velocity = choose_vector(lands, bounced, motion.velocity);

  // Exact for a step at constant drag, so the lightest embers are stable too.
  const Real diameter_m = ember_diameter_m(job, own_key(base, first));
  Vector settled = ember_air(job, motion.position);
  const Real slip = length(subtract(motion.velocity, settled)),
             drag_s = drag_time_s(diameter_m, job->density_kg_per_m3, slip);
  settled.z -= 9.81f * drag_s;
  motion.velocity =
      add_scaled(settled, subtract(motion.velocity, settled), exponential(-base->step_s / drag_s));
  const Real glow_k = glow_kelvin(slip),
             kept = exponential(-base->step_s / (job->cooling_s_per_m * diameter_m));
  row_store(&base->rows, EMBER_KELVIN, first,
            blend(glow_k, row_load(&base->rows, EMBER_KELVIN, first), kept));
  motion_store(base, first, &motion);
}
