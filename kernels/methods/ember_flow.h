// Our embers: small spheres of char with mass and drag, in the flame's own air.
#pragma once
#include "air.h"
#include "motion.h"
#include "solid.h"

enum {
  EMBER_KELVIN = FIRST_OWN_ROW,
  EMBER_REBOUND, // the change in its velocity when this step brings it to a surface
  EMBER_CONTACT = EMBER_REBOUND + 3, // 2 in that step and 1 in the next
  EMBER_ROWS
};

typedef struct {
  MotionJob motion;
  AirField air; // no cells if the scene has no flame
  Solids solids;
  Pose pose, later; // the emitter's, from the layer's origin, at each end of the step
  float centre_m[3], ground_m;
  float diameter_octaves[2], density_kg_per_m3, life[2], speed_m_per_s[2], scatter;
  float birth_k, cooling_s_per_m, twinkle_k, turbulence_m_per_s, bounce, kindling;
} EmberFlow;

KERNEL Real ember_diameter_m(const EmberFlow *job, Bits key) {
  return power_of_two(random_between(job->diameter_octaves, key, FIRST_METHOD_DRAW));
}

// Above the lattice the plume goes on as plumes do: wider with height, and slower by its cube root.
KERNEL Vector ember_air(const EmberFlow *job, Vector position) {
  const Vector wind = vector_of(job->motion.wind_m_per_s);
  Vector air = wind;
  if (job->air.flow) {
    const float top_m = fmaxf(job->air.grid.corner_m[2] +
                                  (float)(job->air.grid.cells[2] - 9) / job->air.grid.cells_per_m -
                                  job->centre_m[2],
                              1e-3f);
    const Real share = top_m / maximum_of(position.z, top_m);
    const Vector inside =
        air_sample(&job->air, add(scale(position, share), vector_of(job->centre_m))).velocity;
    const Vector place =
        grid_place(&job->air.grid, add(scale(position, share), vector_of(job->centre_m)));
    const Vector beyond = subtract(place, grid_clamp(&job->air.grid, place, 0));
    air = add_scaled(wind, subtract(inside, wind),
                     power(share, 1 / 3.0f) / (1.0f + 0.1f * dot(beyond, beyond)));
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
  // The path bends at a surface, so it cannot be followed back beyond one.
  const Vector start = row_load_vector(&job->motion.rows, ROW_POSITION, first);
  const Mask behind = dot(subtract(look.position, start), look.velocity) < 0.0f;
  look.position = choose_vector(behind & (row_load(&job->motion.rows, EMBER_CONTACT, first) > 0.0f),
                                start, look.position);
  look.position.z = maximum_of(look.position.z, job->ground_m);
  // It tumbles, showing now its hot face and now its cool one.
  const Real turns = look.age_s * (3.0f + 14.0f * random_unit(look.key, FIRST_METHOD_DRAW + 1));
  look.kelvin =
      row_load(&job->motion.rows, EMBER_KELVIN, first) + job->twinkle_k * phase_of(turns).sine;
  look.density = smoothstep(6.0f - 6.0f * look.spent);
  look_publish(&job->motion, first, &look);
}

// A hot ember that lands marks the air's cells around it, where fuel will find the mark.
KERNEL void ember_kindle(const EmberFlow *job, Vector at, Mask lands) {
  const Grid *grid = &job->air.grid;
  if (!job->air.sparks || !any_lane(lands)) return;
  const Vector place = grid_place(grid, at), inside = grid_clamp(grid, place, 1);
  const Whole cell = grid_nearest(grid, inside);
  lands &= length(subtract(place, inside)) < 1.0f;
  for (int lane = 0; lane < LANES; lane++)
    for (int near = 0; near < 27 && LANE(lands, lane); near++)
      atomic_swap(job->air.sparks +
                      (LANE(cell, lane) +
                       ((near / 9 - 1) * grid->cells[1] + near / 3 % 3 - 1) * grid->cells[0] +
                       near % 3 - 1),
                  job->air.step);
}

// Ends the coming step at the first surface on its way, and returns how it then rebounds. Each
// solid is met in its own space, so one that moves bats embers away.
KERNEL Mask ember_collide(const EmberFlow *job, Motion *motion, Real radius_m, Vector *rebound) {
  const float step_s = job->motion.step_s;
  const Vector start = add(motion->position, vector_of(job->centre_m)), aimed = motion->velocity;
  const Vector zero = vector(real(0), real(0), real(0));
  const Real drop_m = motion->position.z + aimed.z * step_s - job->ground_m;
  Mask struck = drop_m < 0.0f;
  Vector normal = vector(real(0), real(0), real(1)), surface = zero;
  motion->velocity.z -= only(struck, drop_m / step_s);
  const Vector end = add_scaled(start, motion->velocity, real(step_s));
  Real nearest_reach = real(1);
  for (int index = 0; index < job->solids.count; index++) {
    const Solid *solid = &job->solids.solids[index];
    const Vector from = pose_place_back(&solid->pose, start),
                 way = subtract(pose_place_back(&solid->later, end), from);
    Hit hit = hit_within(nearest_reach);
    Mask met = solid_trace(solid, from, way, motion->age < motion->life, false, &hit);
    const Mask from_inside = dot(hit.facing, way) > 0.0f;
    met &= mask_not(from_inside & (motion->age * step_s < 0.15f)); // one born in a log may leave it
    if (!any_lane(met)) continue;
    const Vector facing = scale(normalise(hit.facing), choose(from_inside, real(-1), real(1)));
    const Vector own = add_scaled(add_scaled(from, way, hit.reach), facing, radius_m + 1e-4f);
    motion->velocity =
        choose_vector(met, scale(subtract(pose_place(&solid->later, own), start), real(1 / step_s)),
                      motion->velocity);
    normal = choose_vector(met, pose_turn(&solid->later, facing), normal);
    surface = choose_vector(met, scale(solid_travel(solid, own), real(1 / step_s)), surface);
    nearest_reach = choose(met, hit.reach, nearest_reach);
    struck |= met;
  }
  const Vector relative = subtract(aimed, surface);
  const Vector bounced = add_scaled(add_scaled(surface, relative, real(0.6f)), normal,
                                    -(0.6f + job->bounce) * dot(relative, normal));
  *rebound = choose_vector(struck, subtract(bounced, motion->velocity), zero);
  return struck;
}

KERNEL void ember_bear(const EmberFlow *job, int first, Motion *motion, Mask born) {
  const MotionJob *base = &job->motion;
  const Bits key = fresh_key(base, first);
  const Vector aim = normalise(vector(job->scatter * random_normal(key, 20),
                                      job->scatter * random_normal(key, 22), real(1)));
  const Vector own = scale(emitter_place(&base->emitter, key), real(base->emitter.radius_m));
  // One that runs a part of a step behind the clock leaves from where the emitter is by then.
  const Vector start = pose_place(&job->pose, own);
  motion_bear(base, first, motion, born, key,
              add_scaled(start, subtract(pose_place(&job->later, own), start), motion_lag(key)),
              scale(pose_turn(&job->pose, aim), random_between(job->speed_m_per_s, key, 24)),
              random_between(job->life, key, 25));
  row_merge(base, EMBER_KELVIN, first, born,
            job->birth_k * (1.0f + 0.06f * random_signed(key, 26)));
  row_merge(base, EMBER_CONTACT, first, born, real(0));
}

KERNEL void ember_flow(const EmberFlow *job, int first) {
  const MotionJob *base = &job->motion;
  if (base->publishing) {
    ember_publish(job, first);
    return;
  }
  Mask born;
  Motion motion = motion_step(base, first, &born);
  motion.velocity = add(motion.velocity, row_load_vector(&base->rows, EMBER_REBOUND, first));
  if (any_lane(born)) ember_bear(job, first, &motion, born);
  motion.position.z = maximum_of(motion.position.z, job->ground_m);

  // Exact for a step at constant drag, so the lightest embers are stable too.
  const Bits key = own_key(base, first);
  const Real diameter_m = ember_diameter_m(job, key);
  Vector settled = ember_air(job, motion.position);
  const Real slip = length(subtract(motion.velocity, settled)),
             drag_s = drag_time_s(diameter_m, job->density_kg_per_m3, slip);
  settled.z -= 9.81f * drag_s;
  motion.velocity =
      add_scaled(settled, subtract(motion.velocity, settled), exponential(-base->step_s / drag_s));
  const Real kelvin = blend(glow_kelvin(slip), row_load(&base->rows, EMBER_KELVIN, first),
                            exponential(-base->step_s / (job->cooling_s_per_m * diameter_m)));
  row_store(&base->rows, EMBER_KELVIN, first, kelvin);

  Vector rebound;
  const Mask struck = ember_collide(job, &motion, 0.5f * diameter_m, &rebound);
  row_store_vector(&base->rows, EMBER_REBOUND, first, rebound);
  row_store(
      &base->rows, EMBER_CONTACT, first,
      choose(struck, real(2), maximum_of(row_load(&base->rows, EMBER_CONTACT, first) - 1.0f, 0)));
  ember_kindle(job,
               add(add_scaled(motion.position, motion.velocity, real(base->step_s)),
                   vector_of(job->centre_m)),
               struck & (first + lane_index() < base->rows.count) & (motion.age < motion.life) &
                   (kelvin > 900.0f) & (random_unit(key, 27) < job->kindling));
  motion_store(base, first, &motion);
}
