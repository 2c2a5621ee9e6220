// What the lens, the shutter and the hot air do to the pictures of the volumes and the objects.
#pragma once
#include "pyramid.h"
#include "surface.h"

typedef struct {
  const float *depth_m; // 0 where there is nothing
  float *variance;
  Lens lens;
  int32_t *needed; // a flag for each level
} Defocus;

enum { DEFOCUS_LEVELS = 7 };

KERNEL void defocus_measure(const Defocus *job, int first) {
  const Real depth_m = load(job->depth_m + first),
             radius_px = only(depth_m > 0.0f, lens_blur_px(&job->lens, depth_m));
  const Real variance = minimum_of(0.25f * radius_px * radius_px, level_variance(DEFOCUS_LEVELS));
  store(job->variance + first, variance);
  for (int level = 1;
       level <= DEFOCUS_LEVELS && any_lane(variance > level_variance(level - 1) + 0.02f); level++)
    if (!job->needed[level]) atomic_swap(job->needed + level, 1);
}

// A coarse picture of how things move over the shutter, and of how hot the air is. All but the last
// two are times the weight.
enum { FIELD_X, FIELD_Y, FIELD_DEPTH, FIELD_WEIGHT, FIELD_HEAT, FIELD_PLANES, FIELD_CELL_PX = 8 };
#define FIELD_UNIT (1.0f / 16)
#define LONGEST_BLUR_PX 250.0f

typedef struct {
  Projection common;
  Planes field; // of integers, in FIELD_UNIT
  float per_depth_m;
  float heat_per_m3, heat_lead_s; // hot air rises on ahead of the flame; the first is 0 for smoke
} FieldSplat;

KERNEL Whole field_cell(const FieldSplat *job, Vector at, Mask *inside) {
  const View *view = &job->common.view;
  const Pixels pixel = to_pixels(view, at);
  const Real x = (pixel.x + 0.5f * (float)view->width_px) * (1.0f / FIELD_CELL_PX),
             y = (pixel.y + 0.5f * (float)view->height_px) * (1.0f / FIELD_CELL_PX);
  *inside &= (at.z > view->near_m) & (minimum(x, y) > 0.0f) & (x < (float)job->field.width_px) &
             (y < (float)job->field.height_px);
  return to_whole(only(*inside, y)) * job->field.row + to_whole(only(*inside, x));
}

KERNEL void field_splat(const FieldSplat *job, int first) {
  const Particles *particles = &job->common.particles;
  const View *view = &job->common.view;
  const Vector at = projected_centre(&job->common, first),
               velocity = view_rotate(view, channel_load_vector(particles, CHANNEL_VX, first));
  const Real density = minimum_of(channel_load(particles, CHANNEL_DENSITY, first), 1);
  const Mask live = (first + lane_index() < particles->count) & (density > 0.0f);
  Mask inside = live;
  const Whole cell = field_cell(job, at, &inside);
  const Pixels now = to_pixels(view, at),
               before = to_pixels(view, shutter_rewind(&job->common.shutter, at, velocity));
  const Real weight = nearest(1.0f + 7.0f * density);
  const Real sums[] = {clamp(now.x - before.x, -LONGEST_BLUR_PX, LONGEST_BLUR_PX),
                       clamp(now.y - before.y, -LONGEST_BLUR_PX, LONGEST_BLUR_PX),
                       minimum_of(at.z * job->per_depth_m, 250), real(1)};
  UNROLL
  for (int plane = 0; plane <= FIELD_WEIGHT; plane++)
    scatter_add((int32_t *)plane_at(&job->field, plane, 0, 0), cell,
                to_whole(nearest(sums[plane] * weight * (1 / FIELD_UNIT))), inside);
  const Real radius_m = particle_radius_m(particles, first), per_m = pixels_per_m(view, at.z);
  const Whole heat = to_whole(minimum_of(
      density * radius_m * radius_m * radius_m * per_m * per_m * job->heat_per_m3, 1e4f));
  for (int lead = 0; lead < 3 && job->heat_per_m3 > 0; lead++) {
    inside = live;
    const Whole ahead =
        field_cell(job, add_scaled(at, velocity, real((float)lead * job->heat_lead_s)), &inside);
    scatter_add((int32_t *)plane_at(&job->field, FIELD_HEAT, 0, 0), ahead, heat, inside);
  }
}

KERNEL void field_settle(const Planes *field, int first) {
  for (int plane = 0; plane < FIELD_PLANES; plane++)
    plane_store(field, plane, first,
                to_real((Whole)to_bits(plane_load(field, plane, first))) * FIELD_UNIT);
}

typedef struct {
  SurfaceJob scene;
  Shutter shutter;
  Planes field;
} SurfaceMotion;

// Each solid's `later` pose is where it was when the shutter opened. Near things weigh most, so
// that their blur spreads over what is behind them.
KERNEL void surface_motion(const SurfaceMotion *job, int first) {
  const View *view = &job->scene.view;
  const Pixels place = pixel_place(&job->field, first);
  const Eyeline sight = look_through(&job->scene, (place.x + 0.5f) * (float)FIELD_CELL_PX,
                                     (place.y + 0.5f) * (float)FIELD_CELL_PX, real(FAR_AWAY));
  Vector travel = grey(real(0));
  for (int index = 0; index < job->scene.lighting.solids.count; index++) {
    const Solid *solid = &job->scene.lighting.solids.solids[index];
    travel =
        choose_vector(sight.solid == index,
                      solid_travel(solid, pose_place_back(&solid->pose, sight.position)), travel);
  }
  const Vector at = view_rotate(view, subtract(sight.position, vector_of(job->scene.eye_m)));
  const Pixels now = to_pixels(view, at),
               before =
                   to_pixels(view, shutter_rewind(&job->shutter, add(at, view_rotate(view, travel)),
                                                  grey(real(0))));
  const Real x = clamp(now.x - before.x, -LONGEST_BLUR_PX, LONGEST_BLUR_PX),
             y = clamp(now.y - before.y, -LONGEST_BLUR_PX, LONGEST_BLUR_PX);
  const Real weight = only(sight.solid >= 0, (0.05f + absolute(x) + absolute(y)) / (at.z + 1e-9f));
  const Real sums[FIELD_PLANES] = {x * weight, y * weight, real(0), weight, real(0)};
  UNROLL
  for (int plane = 0; plane < FIELD_PLANES; plane++)
    plane_store(&job->field, plane, first, sums[plane]);
}

KERNEL Bilinear field_at(const Planes *field, Pixels place) {
  return bilinear_at(field, (place.x + 0.5f) * (1.0f / FIELD_CELL_PX) - 0.5f,
                     (place.y + 0.5f) * (1.0f / FIELD_CELL_PX) - 0.5f);
}

// The motion, and as z the depth.
LONG_KERNEL Vector field_motion(const Planes *field, const Bilinear *at) {
  return scale(vector(plane_read(field, FIELD_X, at), plane_read(field, FIELD_Y, at),
                      plane_read(field, FIELD_DEPTH, at)),
               1.0f / (plane_read(field, FIELD_WEIGHT, at) + 1e-12f));
}

typedef struct {
  Planes from, to, field;
  const float *barrier_m; // the objects' nearest depth, which the fire must not smear over; or NULL
  float depth_unit_m;
  int most_taps;
} Smear;

KERNEL Real unhidden(const Smear *job, Whole pixel, Real depth_m) {
  return job->barrier_m ? smoothstep(12.0f * gather(job->barrier_m, pixel) / depth_m - 11.8f)
                        : real(1);
}

// The shutter closes at the frame's instant, so a pixel has held all that now lies ahead of it.
KERNEL void motion_smear(const Smear *job, int first) {
  const Pixels place = pixel_place(&job->to, first);
  const Bilinear cell = field_at(&job->field, place);
  const Vector motion = field_motion(&job->field, &cell);
  const Real depth_m = motion.z * job->depth_unit_m + 1e-9f,
             open = unhidden(job, first + lane_index(), depth_m);
  const Real taps = minimum_of(
      round_down(0.6f * open * square_root(motion.x * motion.x + motion.y * motion.y) + 0.8f),
      (float)job->most_taps);
  Real sums[4], total = choose(taps > 0.0f, real(1e-3f), real(1));
  UNROLL
  for (int plane = 0; plane < 4; plane++)
    sums[plane] = total * plane_load(&job->from, plane, first);
  for (int tap = 0; any_lane(taps > (float)tap); tap++) {
    const Real along = open * ((float)tap + 0.5f) / maximum_of(taps, 1);
    const Bilinear at =
        bilinear_at(&job->from, place.x + along * motion.x, place.y + along * motion.y);
    const Real weight = only(taps > (float)tap, unhidden(job, at.corner, depth_m));
    total += weight;
    UNROLL
    for (int plane = 0; plane < 4; plane++)
      sums[plane] += weight * plane_read(&job->from, plane, &at);
  }
  UNROLL
  for (int plane = 0; plane < 4; plane++) plane_store(&job->to, plane, first, sums[plane] / total);
}
