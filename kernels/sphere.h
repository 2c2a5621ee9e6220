// Prepares density spheres, round or stretched, for one view.
#pragma once
#include "elementary.h"
#include "team.h"
#include "view.h"

// `frame` takes camera space to one where the sphere is the unit ball, centred `distance` from the
// eye along the third axis. A ray whose direction becomes v there misses the centre by
// distance * |v.xy| / |v|, which keeps its precision however small and far the sphere is.
// In a parallel view the rows take (x, y, 1) to the miss and to the depth of the chord's middle,
// and `distance` is 1 over the longest half-chord.
typedef struct {
  float frame[3][3];
  float distance;
  float half_window_m; // the most that it reaches either side of its middle, within one packet
  float density;
  float carried[3];   // the temperature, or R, G and B
  float narrowest_px; // the finest that it has to show
} Sphere;

typedef struct {
  Projection common;
  Sphere *spheres;
  bool carries_colour, takes_alpha;
  float per_sheet_density; // 0 unless they are a flame
  bool smears, defocuses;  // by the shutter and the lens
  float depth_per_density; // optical depth through a sphere's centre, per metre of radius
  float step_per_radius;
  float widest_spacing_px; // of the rays that may meet them
  float fixed_step_m;      // if not 0, serves for every sphere
} SphereProjection;

// The spread of the sphere's support: its surface is x^T spread^-1 x = 1.
KERNEL Triangle sphere_spread(const SphereProjection *job, int first) {
  const Particles *particles = &job->common.particles;
  if (!particles->values[CHANNEL_SHAPE_XX]) {
    const Real radius = channel_load(particles, CHANNEL_RADIUS, first), zero = real(0);
    const Triangle round = {radius * radius, zero, radius * radius, zero, zero, radius * radius};
    return round;
  }
  const Vector upper = channel_load_vector(particles, CHANNEL_SHAPE_XX, first);
  const Vector lower = channel_load_vector(particles, CHANNEL_SHAPE_ZX, first);
  const Triangle shape = {upper.x, upper.y, upper.z, lower.x, lower.y, lower.z};
  return gram(lower_transposed_times(shape, vector_of(job->common.view.axes[0])),
              lower_transposed_times(shape, vector_of(job->common.view.axes[1])),
              lower_transposed_times(shape, vector_of(job->common.view.axes[2])));
}

// Exact for a round sphere, and a little high for a stretched one.
KERNEL Real thinnest_squared(Triangle factor) {
  const Triangle m = lower_inverse(factor);
  const Real zero = real(0);
  const Triangle inverse =
      gram(vector(m.xx, m.yx, m.zx), vector(zero, m.yy, m.zy), vector(zero, zero, m.zz));
  return trace(inverse) / trace(symmetric_square(inverse));
}

// Widening a sphere must keep the light that it blocks and gives, which is less than its mass
// suggests once it is opaque. The share of its disc that a sphere of central optical depth t blocks
// is close to 1 - (1 + a t + b t^2)^-0.2. Returns t for the same light over 1 / `shrink` the area.
KERNEL Real widened_depth(Real depth, Real shrink) {
  const float a = 1.4286f, b = 1.2f;
  const Real t = minimum_of(depth, 1e6f);
  const Real blocked = choose(t < 1e-3f, 0.2f * a * t, 1.0f - power(1.0f + t * (a + b * t), -0.2f));
  const Real share = blocked * shrink, open = 1.0f - share, open2 = open * open;
  const Real rise = share * (1.0f + open + open2 * (1.0f + open + open2)) / (open2 * open2 * open);
  return 2.0f * rise / (a + square_root(a * a + 4 * b * rise));
}

// The two slopes x / z at which planes through the eye touch the sphere, as pixel positions.
// `visible` is cleared if the sphere is wholly outside the view along this axis.
KERNEL void sphere_edges(const View *view, Real unit_m, Real x, Real z, Real xx, Real zx, Real zz,
                         int pixels, Real *low, Real *high, Mask *visible) {
  const float focal_px = view->focal_px, middle = 0.5f * (float)pixels, edge = middle / focal_px;
  if (view->parallel) {
    *low = middle + focal_px * unit_m * (x - square_root(xx));
    *high = middle + focal_px * unit_m * (x + square_root(xx));
    return;
  }
  for (int side = -1; side <= 1; side += 2) {
    const Real outside = (float)side * x - edge * z;
    *visible &=
        (outside < 0.0f) | (outside * outside < xx + edge * (edge * zz - (float)(2 * side) * zx));
  }
  const Real lead = z * z - zz;
  const Real root = square_root(maximum_of(lead * xx + x * (x * zz - 2.0f * z * zx) + zx * zx, 0));
  const Mask in_front = (lead > 1e-3f * zz) & (z > 0.0f);
  *low = choose(in_front, middle + focal_px * (x * z - zx - root) / lead, real(-1e6f));
  *high = choose(in_front, middle + focal_px * (x * z - zx + root) / lead, real(1e6f));
}

// A sphere that colours a ray by itself needs shorter steps than one of a faint crowd, and so does
// one far off the axis, where a step in depth is a longer one along the ray.
KERNEL Real sphere_step(const SphereProjection *job, Vector centre, Real thinnest_m, Real density) {
  if (job->fixed_step_m > 0) return real(job->fixed_step_m);
  const Real depth = job->depth_per_density * density * thinnest_m;
  const Real upright = job->common.view.parallel
                           ? real(1)
                           : maximum_of(centre.z / maximum_of(length(centre), 1e-9f), 0.5f);
  return job->step_per_radius * thinnest_m * upright *
         (0.4f + 1.0f / (1.0f + 400.0f * depth * depth));
}

// The shutter draws a sphere out along its trail, and the lens across the view. Each adds nine
// times its own variance to the spread, as a sphere's radius is three of its sigmas.
KERNEL Triangle blurred_spread(const SphereProjection *job, Triangle spread, Vector trail,
                               Real depth_m, Real per_m) {
  if (job->smears) {
    const Vector t = scale(trail, 0.866f * per_m);
    spread.xx += t.x * t.x, spread.yx += t.y * t.x, spread.yy += t.y * t.y;
    spread.zx += t.z * t.x, spread.zy += t.z * t.y, spread.zz += t.z * t.z;
  }
  if (job->defocuses) {
    const Real blur = minimum_of(1.5f * per_m * lens_blur_px(&job->common.lens, depth_m) /
                                     pixels_per_m(&job->common.view, depth_m),
                                 1e4f);
    spread = add_to_diagonal(spread, blur * blur);
  }
  return spread;
}

// A flame's sheet shows what is in each bin, and lies on the very rim of a dense sphere. Smoke
// shows little more than their sum, its outline.
KERNEL Real finest_radius(const SphereProjection *job, Triangle spread, Real thinnest,
                          Real density) {
  const Real area = spread.xx * spread.yy - spread.yx * spread.yx, girth = spread.xx + spread.yy;
  return square_root(job->per_sheet_density > 0
                         ? thinnest / (0.3f + 1.5f * job->per_sheet_density * density)
                         : maximum_of(area / (girth - area / girth), 0));
}

#define LANE_OF(v, lane)                                                                           \
  { LANE((v).x, lane), LANE((v).y, lane), LANE((v).z, lane) }

KERNEL void sphere_project(const SphereProjection *job, int first) {
  const Particles *particles = &job->common.particles;
  const View *view = &job->common.view;
  Vector centre_m = projected_centre(&job->common, first), trail = {real(0), real(0), real(0)};
  if (job->smears) {
    trail = subtract(
        centre_m,
        shutter_rewind(&job->common.shutter, centre_m,
                       view_rotate(view, channel_load_vector(particles, CHANNEL_VX, first))));
    centre_m = add_scaled(centre_m, trail, real(-0.5f));
  }
  const Real smallest_m = maximum_of(
      (view->parallel ? real(1) : centre_m.z) * (SMALLEST_RADIUS_PX / view->focal_px), 1e-12f);
  Real density = channel_load(particles, CHANNEL_DENSITY, first);
  if (job->takes_alpha) density *= channel_load(particles, CHANNEL_ALPHA, first);
  Real boost;
  density *= thinning_fade(&job->common, first, centre_m.z, &boost);
  density *= boost;

  // Work in units of the sphere's own size, where nothing overflows.
  Triangle spread = sphere_spread(job, first);
  Mask visible = (density > 0.0f) & (trace(spread) > 0.0f);
  const Real unit_m = square_root(maximum_of(trace(spread), 1e-30f)), per_m = 1.0f / unit_m;
  spread = triangle_scale(spread, per_m * per_m);
  const Vector centre = scale(centre_m, per_m);
  Triangle factor = cholesky(spread, real(1e-6f));
  Real thinnest = thinnest_squared(factor);

  const Real smallest = minimum_of(smallest_m * per_m, 1e6f);
  const Real widening = maximum_of(smallest * smallest - thinnest, 0);
  if (job->smears || job->defocuses || any_lane(widening > 0.0f)) {
    const Triangle narrow = factor;
    spread = blurred_spread(job, add_to_diagonal(spread, widening), trail, centre_m.z, per_m);
    factor = cholesky(spread, real(1e-6f));
    thinnest = job->defocuses ? thinnest_squared(factor) : thinnest + widening;
    const Real shrink = narrow.xx * narrow.yy / (factor.xx * factor.yy);
    const Real per_density = job->depth_per_density * unit_m;
    const Real depth = maximum_of(per_density * density * narrow.zz, 1e-12f);
    const Real gain = widened_depth(depth, minimum_of(shrink, 0.999f)) / depth;
    density *= choose(shrink < 0.999f, gain, real(1)) * narrow.zz / factor.zz;
  }

  const Triangle to_ball = lower_inverse(factor);
  const Vector toward =
      lower_times(to_ball, view->parallel ? vector(real(0), real(0), per_m) : centre);
  const Real distance = length(toward);
  Vector axes[3];
  axes[2] = choose_vector(distance > 1e-15f, scale(toward, 1.0f / maximum_of(distance, 1e-15f)),
                          vector(real(0), real(0), real(1)));
  perpendiculars(axes[2], &axes[0], &axes[1]);
  for (int axis = 0; axis < 3; axis++)
    axes[axis] = scale(lower_transposed_times(to_ball, axes[axis]), per_m);

  Bounds bounds;
  sphere_edges(view, unit_m, centre.x, centre.z, spread.xx, spread.zx, spread.zz, view->width_px,
               &bounds.left, &bounds.right, &visible);
  sphere_edges(view, unit_m, centre.y, centre.z, spread.yy, spread.zy, spread.zz, view->height_px,
               &bounds.top, &bounds.bottom, &visible);
  const Real reach_m = square_root(spread.zz) * unit_m;
  bounds.near_m = centre_m.z - reach_m;
  bounds.far_m = centre_m.z + reach_m;
  visible &= bounds.far_m > view->near_m;
  bounds.step_m = sphere_step(job, centre, square_root(thinnest) * unit_m, density);
  file_particles(&job->common.filing, view, first, bounds, centre_m.z, visible);

  // A slanted, flat sphere spans far fewer steps within a packet than it does as a whole.
  const Real tilt =
      (absolute(axes[2].x) * (0.5f * (PACKET_WIDTH - 1)) +
       absolute(axes[2].y) * (0.5f * (PACKET_HEIGHT - 1))) *
      clamp(allowed_spacing_px(view, bounds.step_m, bounds.far_m), 1, job->widest_spacing_px) /
      view->focal_px;
  Real half_window_m =
      choose(centre.z * centre.z > 900.0f * trace(spread),
             centre_m.z / maximum_of(distance, 1e-9f) * (1.0f + centre_m.z * tilt), real(FAR_AWAY));
  if (view->parallel) {
    axes[2] = scale(axes[2], -1.0f / distance);
    for (int axis = 0; axis < 3; axis++)
      axes[axis].z = (axis == 2 ? centre_m.z : real(0)) - axes[axis].x * centre_m.x -
                     axes[axis].y * centre_m.y;
    half_window_m = (1.0f + tilt) / distance;
  }
  const Vector carried = channel_load_vector(
      particles, job->carries_colour ? CHANNEL_RED : CHANNEL_TEMPERATURE, first);
  const Real narrowest_px =
      finest_radius(job, spread, thinnest, density) * unit_m * pixels_per_m(view, bounds.far_m);
  for (int lane = 0; lane < LANES; lane++) {
    const Sphere sphere = {{LANE_OF(axes[0], lane), LANE_OF(axes[1], lane), LANE_OF(axes[2], lane)},
                           LANE(distance, lane),
                           LANE(half_window_m, lane),
                           LANE(density, lane),
                           LANE_OF(carried, lane),
                           LANE(narrowest_px, lane)};
    job->spheres[first + lane] = sphere;
  }
}
