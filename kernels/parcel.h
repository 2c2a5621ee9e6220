// Parcels of fuel or smoke: Gaussian blobs that the air carries and stretches, and that split.
#pragma once
#include "air.h"
#include "lattice.h"
#include "swarm.h"

// A Gaussian's mass is (2 pi)^1.5 times its peak and its three sigmas.
#define MASS_PER_FUEL 15.75f

// ROW_AGE is in seconds here, and negative until the parcel is born.
enum {
  PARCEL_COVARIANCE = FIRST_METHOD_ROW, // a Triangle, in square metres
  PARCEL_SPLIT = PARCEL_COVARIANCE + 6, // how far each twin moves from its parent's centre
  PARCEL_FUEL = PARCEL_SPLIT + 3,       // its peak density, were it unspent, times its three sigmas
  PARCEL_SPENT,
  PARCEL_ROWS,
  PARCEL_THROW = PARCEL_ROWS, // its velocity at birth, if its source throws it
  THROWN_PARCEL_ROWS = PARCEL_THROW + 3
};

typedef struct {
  Rows rows;
  AirField air;
  SwirlWave swirl[SWIRL_WAVES];
  float elapsed_s; // how far this job moves the parcels
  bool smoke, collides;
  float spent_per_s;               // fuel manages this in cold air, and less as the oxygen runs out
  float heat_per_fuel, heat_haste; // warmth times volume; all is given by 1 / haste of its life
  float fade_in_s, kindle_s, swirl_in_s;
  float rise_m_per_s, rise_fade_s; // the thin flame at the base outruns the lattice's coarse air
  float throw_s;                   // 0 if nothing is thrown
  float diffusion_m2_per_s;
  float longest_sigma_m, longest_growth_per_s;
  float faintest_split, faintest_kept; // peak densities
  float hot_k, cool_k;
  float ground_m;
  int32_t *copies; // out: how many parcels each becomes
  Particles frame; // out: the parcels as density spheres
} ParcelJob;

typedef struct {
  Vector position, velocity;
  Triangle covariance;
  Real fuel, age, spent, warmth;
} Parcel;

KERNEL void parcel_store(const Rows *rows, int first, const Parcel *parcel, Vector split) {
  const Triangle c = parcel->covariance;
  row_store_vector(rows, ROW_POSITION, first, parcel->position);
  row_store_vector(rows, PARCEL_COVARIANCE, first, vector(c.xx, c.yx, c.yy));
  row_store_vector(rows, PARCEL_COVARIANCE + 3, first, vector(c.zx, c.zy, c.zz));
  row_store_vector(rows, PARCEL_SPLIT, first, split);
  row_store(rows, PARCEL_FUEL, first, parcel->fuel);
  row_store(rows, PARCEL_SPENT, first, parcel->spent);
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

// The share of its velocity that a thrown parcel still takes from its source.
KERNEL Real thrown_share(const ParcelJob *job, Real age_s) {
  return exponential(maximum_of(age_s, 0) * (-1 / job->throw_s));
}

KERNEL Mask in_wall(const AirField *air, Vector at) {
  return (gather_whole(air->walls, grid_nearest(&air->grid, grid_place(&air->grid, at))) &
          WALL_SOLID) != 0;
}

// Eddies, throws and splits know nothing of walls. A parcel that they would push into one slides
// along it.
LONG_KERNEL Vector slide(const AirField *air, Vector start, Vector end) {
  Mask stopped = in_wall(air, end);
  if (!any_lane(stopped)) return end;
  stopped &= mask_not(in_wall(air, start));
  Vector slid = start;
  slid.z = choose(in_wall(air, vector(slid.x, slid.y, end.z)), slid.z, end.z);
  slid.x = choose(in_wall(air, vector(end.x, slid.y, slid.z)), slid.x, end.x);
  slid.y = choose(in_wall(air, vector(slid.x, end.y, slid.z)), slid.y, end.y);
  return choose_vector(stopped, slid, end);
}

LONG_KERNEL Parcel parcel_moved(const ParcelJob *job, int first) {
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
  flow.velocity.z += job->rise_m_per_s * (1.0f - smoothstep(parcel.age * (1 / job->rise_fade_s)));
  // Parcels that may grow longer must grow thicker too, or old smoke frays into threads.
  Real diffusion =
      job->diffusion_m2_per_s * (1.0f + job->longest_growth_per_s * maximum_of(parcel.age, 0));
  if (job->throw_s > 0) {
    const Real own = thrown_share(job, parcel.age), carried = 1.0f - own;
    const Vector slip = subtract(row_load_vector(rows, PARCEL_THROW, first), flow.velocity);
    const Flow thrown = {add_scaled(flow.velocity, slip, own), scale(flow.x_gradient, carried),
                         scale(flow.y_gradient, carried), scale(flow.z_gradient, carried)};
    flow = thrown;
    diffusion += own * length(slip) * (0.004f * job->longest_sigma_m);
  }
  add_swirl(&flow, job->swirl, start, smoothstep(parcel.age * (1 / job->swirl_in_s)));
  parcel.velocity = flow.velocity;
  parcel.position = add_scaled(start, flow.velocity, dt);
  parcel.position.z = maximum_of(parcel.position.z, job->ground_m);
  if (job->collides)
    parcel.position = slide(&job->air, row_load_vector(rows, ROW_POSITION, first), parcel.position);
  parcel.covariance = add_to_diagonal(stretch(covariance, &flow, dt), 2.0f * diffusion * dt);
  parcel.fuel = row_load(rows, PARCEL_FUEL, first);

  // Fuel burns as fast as fresh air reaches it, so the flame is as tall as that takes.
  parcel.warmth = job->smoke ? real(0)
                             : grid_read(&job->air.grid, job->air.warmth,
                                         grid_place(&job->air.grid, parcel.position));
  const Real oxygen = maximum_of(1.0f - parcel.warmth * (1 / FLAME_WARMTH), 0.45f);
  parcel.spent = row_load(rows, PARCEL_SPENT, first) + job->spent_per_s * oxygen * dt;
  return parcel;
}

// Gas swells as it heats, which must not thin the flame away before it has burnt.
KERNEL Real visible_fuel(const ParcelJob *job, const Parcel *parcel) {
  return parcel->fuel * (job->smoke
                             ? smoothstep(1.6f - 1.6f * parcel->spent)
                             : maximum_of(1.0f - parcel->spent, 0) * (1.0f + 2.0f * parcel->spent));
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

// Gives the air the heat released in this step, and the push of a throw. `kept` is the share of the
// parcel that lives on; the rest gives up all its heat now.
KERNEL void parcel_stir(const ParcelJob *job, int first, const Parcel *parcel, Real kept) {
  const AirField *air = &job->air;
  const Mask live = first + lane_index() < job->rows.count;
  const Whole cell = grid_nearest(&air->grid, grid_place(&air->grid, parcel->position));
  const Real had =
      maximum_of(1.0f - job->heat_haste * row_load(&job->rows, PARCEL_SPENT, first), 0);
  const Real has = maximum_of(1.0f - job->heat_haste * parcel->spent, 0) * kept;
  scatter_add(air->heat, cell, deposit_units(air, parcel->fuel * job->heat_per_fuel * (had - has)),
              live);
  if (job->throw_s == 0) return;
  const Real weight = parcel->fuel * thrown_share(job, parcel->age) *
                      (MASS_PER_FUEL * job->elapsed_s / job->throw_s);
  const Whole units = deposit_units(air, weight);
  for (int axis = 0; axis < 3; axis++)
    scatter_add(
        air->thrown + axis * air->stride, cell,
        to_whole(to_real(units) * row_load(&job->rows, PARCEL_THROW + axis, first) / air->m_per_s),
        live);
  scatter_add(air->thrown + 3 * air->stride, cell, units, live);
}

KERNEL Real parcel_peak(const ParcelJob *job, const Parcel *parcel) {
  return visible_fuel(job, parcel) / lower_determinant(parcel_sigmas(job, parcel->covariance));
}

typedef struct {
  Mask splits;
  Vector offset; // of each twin
  Real kept;     // the share of its length that a faint parcel keeps
} Shortening;

// Twins at +-s, each with s s^T less covariance, keep the parent's mean and covariance. A split
// takes `halving` of the variance. A faint parcel grows longer instead, and is then held to that
// length.
KERNEL Shortening parcel_shorten(const ParcelJob *job, Parcel *parcel, Real peak, float halving) {
  Triangle *c = &parcel->covariance;
  const Vector axis = long_axis(*c), spread = symmetric_times(*c, axis);
  const Real variance = maximum_of(dot(axis, spread), 1e-20f);
  const Real longest = job->longest_sigma_m * (1.0f + job->longest_growth_per_s * parcel->age);
  const Mask splits = (variance > longest * longest) & (peak > job->faintest_split);
  const Real excess =
      only(mask_not(splits), maximum_of(1.0f - 3.0f * longest * longest / variance, 0));
  const Vector s = scale(spread, square_root(choose(splits, real(halving), excess) / variance));
  c->xx -= s.x * s.x, c->yx -= s.y * s.x, c->yy -= s.y * s.y;
  c->zx -= s.z * s.x, c->zy -= s.z * s.y, c->zz -= s.z * s.z;
  const Shortening shortening = {splits, s, square_root(1.0f - excess)};
  return shortening;
}

KERNEL void parcel_advance(const ParcelJob *job, int first) {
  Parcel parcel = parcel_moved(job, first);
  const Real peak = parcel_peak(job, &parcel);
  const Mask alive = (first + lane_index() < job->rows.count) & (peak > job->faintest_kept);
  const Shortening cut = parcel_shorten(job, &parcel, peak, 0.45f);
  parcel_stir(job, first, &parcel, only(alive, cut.kept));
  parcel.fuel *= choose(cut.splits, real(0.5f), job->smoke ? real(1) : cut.kept);
  parcel_store(&job->rows, first, &parcel, cut.offset);
  store_whole(job->copies + first,
              choose_whole(alive, choose_whole(cut.splits, whole(2), whole(1)), whole(0)));
}

// Faint parcels are shortened here too, or slow motion would show each step as a beat.
KERNEL void parcel_publish(const ParcelJob *job, int first) {
  Parcel parcel = parcel_moved(job, first);
  const Real kept = parcel_shorten(job, &parcel, parcel_peak(job, &parcel), 0).kept;
  if (!job->smoke) parcel.fuel *= kept;
  const Triangle sigmas = parcel_sigmas(job, parcel.covariance);
  const Real peak = visible_fuel(job, &parcel) / lower_determinant(sigmas);
  // It fades in, and is gone by the time that it is dropped. A biweight sphere of radius 3 sigma
  // has the Gaussian's variance, and its mass at 0.61 the peak.
  const Real density = 0.61f * peak * smoothstep(parcel.age * (1 / job->fade_in_s)) *
                       clamp(peak / job->faintest_kept - 1.0f, 0, 1);
  // The heart of the fire is hotter than its edges, which the cold air chills.
  const Real heart = blend(real(0.72f), real(1), minimum_of(parcel.warmth * (1 / 3.0f), 1));
  const Real sooty_k =
      blend(real(job->cool_k), real(job->hot_k), heart * maximum_of(1.0f - parcel.spent, 0));
  // Soot takes a moment to form and glow, so the flame fades in above its bed.
  const Real kindled = clamp(parcel.age * (1 / job->kindle_s), 0, 1);
  const Real kelvin =
      job->smoke ? real(job->cool_k) : blend(real(FRESH_K), sooty_k, kindled * (2.0f - kindled));
  const Particles *frame = &job->frame;
  const Vector origin = vector(real((float)frame->origin_m[0]), real((float)frame->origin_m[1]),
                               real((float)frame->origin_m[2]));
  publish_vector(frame, CHANNEL_X, first, subtract(parcel.position, origin), 15);
  publish_shape(frame, first, triangle_scale(sigmas, real(3)), 7);
  publish(frame, CHANNEL_DENSITY, first, density, 7);
  publish(frame, CHANNEL_TEMPERATURE, first, kelvin, 10);
  publish_vector(frame, CHANNEL_VX, first, parcel.velocity, 5);
  publish(frame, CHANNEL_AGE, first, parcel.age, 16);
  if (!frame->values[CHANNEL_ID]) return;
  store(frame->values[CHANNEL_ID] + first, real(-1)); // not one of a fuel bed's marks
  publish(frame, CHANNEL_SPENT, first, minimum_of(parcel.spent, 1), 7);
}
