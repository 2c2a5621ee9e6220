// Fuel parcels: Gaussian blobs that the air carries and stretches, and that split, burn and cool.
#pragma once
#include "air.h"
#include "swarm.h"

// ROW_AGE is in seconds here, and negative until the parcel is born.
enum {
  PARCEL_COVARIANCE = FIRST_METHOD_ROW, // a Triangle, in square metres
  PARCEL_SPLIT = PARCEL_COVARIANCE + 6, // how far each twin moves from its parent's centre
  PARCEL_FUEL = PARCEL_SPLIT + 3,       // peak density times the product of its three sigmas
  PARCEL_ROWS
};

typedef struct {
  Rows rows;
  AirField air;
  SwirlWave swirl[SWIRL_WAVES];
  float elapsed_s; // how far this job moves the parcels
  float life_s, fade_in_s, kindle_s, swirl_in_s, burn_per_s;
  float jet_m_per_s, jet_fade_s; // fuel leaves the bed faster than the air there moves
  float diffusion_m2_per_s;
  float longest_sigma_m;
  float faintest_split, faintest_kept; // peak densities
  float hot_k, cool_k;
  float ground_m;
  int32_t *copies; // out: how many parcels each becomes
  Particles frame; // out: the parcels as density spheres
} ParcelJob;

typedef struct {
  Vector position, velocity;
  Triangle covariance;
  Real fuel, age;
} Parcel;

KERNEL void parcel_store(const Rows *rows, int first, const Parcel *parcel, Vector split) {
  const Triangle c = parcel->covariance;
  row_store_vector(rows, ROW_POSITION, first, parcel->position);
  row_store_vector(rows, PARCEL_COVARIANCE, first, vector(c.xx, c.yx, c.yy));
  row_store_vector(rows, PARCEL_COVARIANCE + 3, first, vector(c.zx, c.zy, c.zz));
  row_store_vector(rows, PARCEL_SPLIT, first, split);
  row_store(rows, PARCEL_FUEL, first, parcel->fuel);
  row_store(rows, ROW_AGE, first, parcel->age);
}

// C becomes F C F^T, with F = I + dt grad(u): the exact Jacobian of the step that moves the centre,
// so neighbours that tiled space before the step still do.
KERNEL Triangle stretch(Triangle c, const Flow *flow, Real dt) {
  Vector x = scale(flow->x_gradient, dt), y = scale(flow->y_gradient, dt),
         z = scale(flow->z_gradient, dt);
  x.x += 1.0f, y.y += 1.0f, z.z += 1.0f;
  const Vector cx = symmetric_times(c, x), cy = symmetric_times(c, y), cz = symmetric_times(c, z);
  const Triangle result = {dot(x, cx), dot(y, cx), dot(y, cy), dot(z, cx), dot(z, cy), dot(z, cz)};
  return result;
}

KERNEL Parcel parcel_moved(const ParcelJob *job, int first) {
  const Rows *rows = &job->rows;
  const Vector upper = row_load_vector(rows, PARCEL_COVARIANCE, first);
  const Vector lower = row_load_vector(rows, PARCEL_COVARIANCE + 3, first);
  const Triangle covariance = {upper.x, upper.y, upper.z, lower.x, lower.y, lower.z};
  const Vector start =
      add_scaled(row_load_vector(rows, ROW_POSITION, first),
                 row_load_vector(rows, PARCEL_SPLIT, first), row_load(rows, ROW_TWIN, first));
  Parcel parcel;
  parcel.age = row_load(rows, ROW_AGE, first) + job->elapsed_s;
  const Real dt = clamp(parcel.age, 0, job->elapsed_s);

  Flow flow = air_sample(&job->air, start);
  add_swirl(&flow, job->swirl, start, smoothstep(parcel.age * (1 / job->swirl_in_s)));
  flow.velocity.z += job->jet_m_per_s * (1.0f - smoothstep(parcel.age * (1 / job->jet_fade_s)));
  parcel.velocity = flow.velocity;
  parcel.position = add_scaled(start, flow.velocity, dt);
  parcel.position.z = maximum_of(parcel.position.z, job->ground_m);
  parcel.covariance =
      add_to_diagonal(stretch(covariance, &flow, dt), 2 * job->diffusion_m2_per_s * dt);
  parcel.fuel = row_load(rows, PARCEL_FUEL, first) * exponential(-job->burn_per_s * dt);
  return parcel;
}

KERNEL Triangle parcel_sigmas(const ParcelJob *job, Triangle covariance) {
  return cholesky(covariance, real(1e-4f * job->longest_sigma_m * job->longest_sigma_m));
}

// The direction of the largest variance: the longest column of a high power of the matrix.
KERNEL Vector long_axis(Triangle c) {
  const Triangle m = symmetric_square(
      symmetric_square(symmetric_square(triangle_scale(c, 1.0f / maximum_of(trace(c), 1e-20f)))));
  const Vector x_or_y =
      choose_vector(m.xx > m.yy, vector(m.xx, m.yx, m.zx), vector(m.yx, m.yy, m.zy));
  return normalise(choose_vector(maximum(m.xx, m.yy) > m.zz, x_or_y, vector(m.zx, m.zy, m.zz)));
}

KERNEL void parcel_advance(const ParcelJob *job, int first) {
  Parcel parcel = parcel_moved(job, first);
  const Real peak = parcel.fuel / lower_determinant(parcel_sigmas(job, parcel.covariance));
  const Mask alive = (first + lane_index() < job->rows.count) & (parcel.age < job->life_s) &
                     (peak > job->faintest_kept);
  // A Gaussian's mass is (2 pi)^1.5 times its peak and its three sigmas.
  air_deposit(&job->air, parcel.position, parcel.fuel * 15.75f, alive);

  // Twins at +-s, each with s s^T less covariance, keep the parent's mean and covariance.
  // A parcel too faint to matter is only shortened.
  const Vector axis = long_axis(parcel.covariance);
  const Vector spread = symmetric_times(parcel.covariance, axis);
  const Real variance = maximum_of(dot(axis, spread), 1e-20f);
  const Mask too_long = variance > job->longest_sigma_m * job->longest_sigma_m;
  const Mask splits = too_long & (peak > job->faintest_split);
  const Vector s = scale(spread, only(too_long, square_root(0.45f / variance)));
  Triangle *c = &parcel.covariance;
  c->xx -= s.x * s.x, c->yx -= s.y * s.x, c->yy -= s.y * s.y;
  c->zx -= s.z * s.x, c->zy -= s.z * s.y, c->zz -= s.z * s.z;
  parcel.fuel *= choose(splits, real(0.5f), choose(too_long, real(0.74f), real(1)));

  parcel_store(&job->rows, first, &parcel, s);
  store_whole(job->copies + first,
              choose_whole(alive, choose_whole(splits, whole(2), whole(1)), whole(0)));
}

KERNEL void parcel_publish(const ParcelJob *job, int first) {
  const Parcel parcel = parcel_moved(job, first);
  const Triangle sigmas = parcel_sigmas(job, parcel.covariance);
  const Real spent = clamp(parcel.age * (1 / job->life_s), 0, 1);
  const Real fade = smoothstep(parcel.age * (1 / job->fade_in_s)) * smoothstep(4.0f - 4.0f * spent);
  // A biweight sphere of radius 3 sigma has the Gaussian's variance, and its mass at 0.61 the peak.
  const Real density = 0.61f * fade * parcel.fuel / lower_determinant(sigmas);
  // Soot takes a moment to form and glow, so the flame fades in above its bed.
  const Real kindled = clamp(parcel.age * (1 / job->kindle_s), 0, 1);
  const Real kelvin =
      blend(real(job->cool_k), real(job->hot_k), kindled * (2.0f - kindled) * (1.0f - spent));
  const Particles *frame = &job->frame;
  const Vector origin = vector(real((float)frame->origin_m[0]), real((float)frame->origin_m[1]),
                               real((float)frame->origin_m[2]));
  publish_vector(frame, CHANNEL_X, first, subtract(parcel.position, origin), 15);
  publish_shape(frame, first, triangle_scale(sigmas, real(3)), 7);
  publish(frame, CHANNEL_DENSITY, first, density, 7);
  publish(frame, CHANNEL_TEMPERATURE, first, kelvin, 10);
  publish_vector(frame, CHANNEL_VX, first, parcel.velocity, 5);
}

// Births lie on a jittered grid of sites across the bed; purely random places would give lumps.
// The sites take turns, one in PARCEL_TURNS each step.
enum { PARCEL_TURNS = 3 };

typedef struct {
  Rows rows; // the new parcels only
  int32_t *copies;
  uint32_t key, patch_key; // of this step, and of the layer
  int sites_across, turn;
  float centre_m[3], radius_m, step_s;
  float sigma_m, density;
  float patches_per_m, patch_time, patchiness;
} ParcelBirth;

KERNEL void parcel_birth(const ParcelBirth *job, int first) {
  const Whole index = first + lane_index();
  const Bits key = random_key(bits_of(job->key), (Bits)index);
  // `sites_across` is 2 more than a multiple of PARCEL_TURNS, so a turn's sites form a hexagonal
  // net.
  const float across = (float)job->sites_across;
  const Real site = to_real(index * PARCEL_TURNS + job->turn);
  const Real row = round_down((site + 0.5f) / across), column = site - row * across;
  const Real x = (column + 0.5f + 0.25f * random_signed(key, 0)) * (2 / across) - 1.0f;
  const Real y = (row + 0.5f + 0.25f * random_signed(key, 1)) * (2 / across) - 1.0f;
  const Real outward = x * x + y * y;

  const float patches = job->radius_m * job->patches_per_m;
  const Bits patch_key = bits_of(job->patch_key);
  const Real noise =
      lattice_noise(patch_key, vector(x * patches, y * patches, real(job->patch_time))) +
      0.6f * lattice_noise(patch_key + 1u, vector((x + 0.6f * y) * (1.9f * patches),
                                                  (y - 0.6f * x) * (1.9f * patches),
                                                  real(1.7f * job->patch_time + 0.5f)));
  // Patches grow scarce toward the rim, which leaves it ragged.
  const Real patch = smoothstep(2.0f * (noise + 0.03f - 0.3f * outward * outward));
  const Real share =
      blend(real(1), patch, real(job->patchiness)) * smoothstep(6.0f * (1.0f - outward));

  const Real variance = real(job->sigma_m * job->sigma_m), zero = real(0);
  const Triangle upright = {variance, zero, variance,
                            zero,     zero, 3.0f * variance}; // it meets the next one
  Parcel parcel;
  parcel.position = add(vector_of(job->centre_m), vector(x * job->radius_m, y * job->radius_m,
                                                         job->sigma_m * (4.0f - 2.0f * outward)));
  parcel.covariance = upright;
  parcel.fuel = share * (1.732f * job->density * job->sigma_m * job->sigma_m * job->sigma_m);
  parcel.age = -job->step_s * (0.5f + 0.2f * random_signed(key, 2));
  parcel_store(&job->rows, first, &parcel, vector(zero, zero, zero));
  store_whole(job->copies + first, choose_whole(share > 0.02f, whole(1), whole(0)));
}
