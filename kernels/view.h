// The camera as kernels see it, and a particle's place in the tree built from that view.
//
// Camera space has x to the right, y down and z (depth) forward. A ray is (x, y, 1) times depth,
// or in a parallel view (x, y, depth).
#pragma once
#include "model/particles.h"
#include "random.h"
#include "vector.h"

#define FAR_AWAY 1e30f
#define SMALLEST_RADIUS_PX 2.0f // anything smaller is widened and dimmed

typedef struct {
  float axes[3][3]; // right, down and forward, in the world
  float focal_px;   // in a parallel view, pixels a metre
  bool parallel;
  float near_m, far_m;
  int width_px, height_px;
} View;

KERNEL Vector view_rotate(const View *view, Vector v) {
  return vector(dot(vector_of(view->axes[0]), v), dot(vector_of(view->axes[1]), v),
                dot(vector_of(view->axes[2]), v));
}

KERNEL Real channel_load(const Particles *particles, int channel, int first) {
  const float *values = particles->values[channel];
  return values ? load(values + first) : real(particles->uniform[channel]);
}

KERNEL Vector channel_load_vector(const Particles *particles, int channel, int first) {
  return vector(channel_load(particles, channel, first),
                channel_load(particles, channel + 1, first),
                channel_load(particles, channel + 2, first));
}

// What a particle covers. Each pixel span is first + (last << 16).
typedef struct {
  int32_t columns, rows;
  float near_m, far_m;
  float step_m; // the longest step of the march that resolves it
} Extent;

enum { EMPTY_SPAN = 0xffff };

// Where a projection kernel files its particles for the tree.
typedef struct {
  Extent *extents;
  uint32_t *keys;
  int32_t *order;
  float cells_per_px;                   // the keys divide each axis into 1024 cells
  float first_octave, cells_per_octave; // depth is divided evenly in its logarithm
} Filing;

typedef struct {
  Real left, right, top, bottom; // pixels from the image's corner
  Real near_m, far_m, step_m;
} Bounds;

// The pixels whose centres lie between two edges. `visible` is cleared if there are none.
KERNEL Whole pixel_span(Real low, Real high, int pixels, Mask *visible) {
  const Whole first = to_whole(clamp(low + 0.5f, 0, (float)pixels));
  const Whole last = to_whole(clamp(high + 0.5f, 0, (float)pixels)) - 1;
  *visible &= first <= last;
  return first + last * 65536;
}

// Ten bits, each moved to three times its place.
KERNEL Bits spread_cell(Real cell) {
  Bits x = (Bits)to_whole(clamp(cell, 0, 1023));
  x = (x | x << 16) & 0x030000ffu;
  x = (x | x << 8) & 0x0300f00fu;
  x = (x | x << 4) & 0x030c30c3u;
  return (x | x << 2) & 0x09249249u;
}

// A key's bits, from the top, say which side of each splitting plane the particle is on. The first
// two planes part sizes, so that one huge sphere does not swell the boxes of many small ones; the
// rest halve x, y and depth in turn.
KERNEL void file_particles(const Filing *filing, const View *view, int first, Bounds bounds,
                           Real depth_m, Mask visible) {
  visible &= bounds.near_m < view->far_m;
  const Real depth_octaves = log_two(maximum_of(depth_m, 1e-12f));
  const Whole columns = pixel_span(bounds.left, bounds.right, view->width_px, &visible);
  const Whole rows = pixel_span(bounds.top, bounds.bottom, view->height_px, &visible);
  const Real size_px = maximum(bounds.right - bounds.left, bounds.bottom - bounds.top);
  const Whole size_class =
      choose_whole(size_px > 512.0f, whole(2), choose_whole(size_px > 80.0f, whole(1), whole(0)));
  const float half_cell = 0.5f * filing->cells_per_px;
  const Bits key = (Bits)size_class << 30 |
                   spread_cell((bounds.left + bounds.right) * half_cell) << 2 |
                   spread_cell((bounds.top + bounds.bottom) * half_cell) << 1 |
                   spread_cell((depth_octaves - filing->first_octave) * filing->cells_per_octave);
  store_whole((int32_t *)filing->keys + first, choose_whole(visible, (Whole)key, whole(-1)));
  store_whole(filing->order + first, first + lane_index());
  const Whole seen_columns = choose_whole(visible, columns, whole(EMPTY_SPAN));
  for (int lane = 0; lane < LANES; lane++) {
    const Extent extent = {LANE(seen_columns, lane), LANE(rows, lane), LANE(bounds.near_m, lane),
                           LANE(bounds.far_m, lane), LANE(bounds.step_m, lane)};
    filing->extents[first + lane] = extent;
  }
}

// Takes a point in camera space back to where it was seen when the shutter opened.
typedef struct {
  float turn[3][3], shift_m[3];
  float seconds;
} Shutter;

KERNEL Vector shutter_rewind(const Shutter *shutter, Vector at, Vector velocity) {
  at = add_scaled(at, velocity, real(-shutter->seconds));
  return add(vector(dot(vector_of(shutter->turn[0]), at), dot(vector_of(shutter->turn[1]), at),
                    dot(vector_of(shutter->turn[2]), at)),
             vector_of(shutter->shift_m));
}

typedef struct {
  float radius_px_m; // the aperture's radius times the view's `focal_px`; 0 for a pinhole
  float focus_m;
  bool parallel;
} Lens;

// The radius of the disc that a point at this depth makes.
KERNEL Real lens_blur_px(const Lens *lens, Real depth_m) {
  return lens->radius_px_m * absolute(lens->parallel
                                          ? minimum_of(depth_m, 1e9f) / lens->focus_m - 1.0f
                                          : 1 / lens->focus_m - 1.0f / maximum_of(depth_m, 1e-9f));
}

KERNEL Real pixels_per_m(const View *view, Real depth_m) {
  return view->parallel ? real(view->focal_px) : view->focal_px / maximum_of(depth_m, 1e-9f);
}

// How far apart rays may be and still resolve a sphere that asks for this step in depth.
KERNEL Real allowed_spacing_px(const View *view, Real step_m, Real depth_m) {
  return 0.27f * step_m * pixels_per_m(view, depth_m);
}

// What starts every projection kernel's job.
typedef struct {
  Particles particles;
  View view;
  float origin_m[3]; // of the layer, in camera space
  Filing filing;
  float thinning_m, least_share; // the first is 0 for no thinning
  Shutter shutter;
  Lens lens;
} Projection;

KERNEL Vector projected_centre(const Projection *job, int first) {
  return add(view_rotate(&job->view, channel_load_vector(&job->particles, CHANNEL_X, first)),
             vector_of(job->origin_m));
}

KERNEL Bits particle_key(const Particles *particles, int first) {
  return random_mix(particles->values[CHANNEL_ID]
                        ? to_bits(load(particles->values[CHANNEL_ID] + first))
                        : (Bits)(first + lane_index()));
}

// Level of detail: beyond `thinning_m` only a share of the particles is drawn, in inverse
// proportion to distance, and `boost` makes each stand for the rest. Returns 1 for those kept and 0
// for those dropped, with a fade between so that none pops as the camera moves.
KERNEL Real thinning_fade(const Projection *job, int first, Real depth_m, Real *boost) {
  *boost = real(1);
  if (job->thinning_m == 0) return real(1);
  const Real share = clamp(job->thinning_m / maximum_of(depth_m, 1e-9f), job->least_share, 1);
  const Real band = 0.5f * minimum(share, 1.0f - share) + 1e-6f;
  *boost = 1.0f / share;
  return clamp(0.5f + (share - random_unit(particle_key(&job->particles, first), 0)) / band, 0, 1);
}
