// Lays the volumes over the objects and the plate, which the hot air bends, and exposes them.
#pragma once
#include "optics.h"

// Any of the pictures but `to` may have no values.
typedef struct {
  Planes to;   // holds the volumes
  Planes more; // volumes and flats that were blurred apart
  bool more_has_alpha;
  Planes surfaces, plate, bent_plate;
  Planes field, surface_field;
  float depth_unit_m;
  float gain[3], surface_gain;
  float haze_px, ripples_per_px, rise, change; // the last two are in ripples so far
  int data; // which of the data passes to make of them, or DATA_NONE
} Compose;

enum { DATA_NONE, DATA_DEPTH, DATA_TEMPERATURE, DATA_MOTION, DATA_DISTORTION };

// Light bends down the gradient of the air's heat. Only what lies beyond the fire is seen through
// it.
KERNEL Pixels haze_shift(const Compose *job, int first, Pixels place) {
  Pixels shift = {real(0), real(0)};
  if (job->haze_px == 0) return shift;
  const Bilinear cell = field_at(&job->field, place);
  const Real heat = plane_read(&job->field, FIELD_HEAT, &cell);
  Real strength = job->haze_px * heat / (heat + 1.0f);
  if (!any_lane(strength > 0.02f)) return shift;
  if (job->surfaces.values)
    strength *= smoothstep(2.5f * plane_load(&job->surfaces, PLANE_NEAR, first) /
                               (field_motion(&job->field, &cell).z * job->depth_unit_m + 1e-9f) -
                           2.75f);
  strength = maximum_of(strength - 0.02f, 0);
  const Vector at = vector(place.x * job->ripples_per_px,
                           place.y * (0.7f * job->ripples_per_px) + job->rise, real(job->change));
  const Vector slope =
      add_scaled(smooth_noise(bits_of(1), at).gradient,
                 smooth_noise(bits_of(2), scale(at, real(2.3f))).gradient, real(0.6f));
  shift.x = strength * slope.x, shift.y = strength * slope.y;
  return shift;
}

KERNEL void read_shifted(const Planes *image, int planes, int first, Pixels place, Pixels shift,
                         Real values[4]) {
  const bool shifted = any_lane((shift.x != 0.0f) | (shift.y != 0.0f));
  const Bilinear at = bilinear_at(image, place.x + shift.x, place.y + shift.y);
  UNROLL
  for (int plane = 0; plane < planes; plane++)
    values[plane] = shifted ? plane_read(image, plane, &at) : plane_load(image, plane, first);
}

// `seen` is how much of the pixel is the objects'.
KERNEL Pixels data_pass(const Compose *job, int first, Pixels place, const Real rgba[4],
                        Real seen) {
  const Real presence = minimum_of(rgba[3] + rgba[0] + rgba[1] + rgba[2], 1),
             behind = seen * (1.0f - presence);
  const Real share = presence / (presence + behind + 1e-20f);
  Pixels data = {real(0), real(0)};
  if (job->data == DATA_TEMPERATURE) data.x = rgba[0] / (rgba[1] + 1e-30f);
  if (job->data == DATA_DEPTH) data.x = share * plane_load(&job->to, PLANE_DEPTH, first);
  if (job->data == DATA_DEPTH && job->surfaces.values)
    data.x += only(behind > 0.0f, (1.0f - share) * plane_load(&job->surfaces, PLANE_NEAR, first));
  if (job->data != DATA_MOTION) return data;
  const Bilinear cell = field_at(&job->field, place);
  Vector motion = scale(field_motion(&job->field, &cell), share);
  if (job->surface_field.values)
    motion = add_scaled(motion, field_motion(&job->surface_field, &cell),
                        only(behind > 0.0f, 1.0f - share));
  data.x = motion.x, data.y = motion.y;
  return data;
}

KERNEL void compose(const Compose *job, int first) {
  const Pixels place = pixel_place(&job->to, first), shift = haze_shift(job, first, place);
  Real rgba[4], behind[4] = {real(0), real(0), real(0), real(0)};
  UNROLL
  for (int plane = 0; plane < 4; plane++) rgba[plane] = plane_load(&job->to, plane, first);
  if (job->more.values) {
    UNROLL
    for (int plane = 0; plane < 3; plane++) rgba[plane] += plane_load(&job->more, plane, first);
    if (job->more_has_alpha) rgba[3] = plane_load(&job->more, 3, first);
  }
  if (job->bent_plate.values) {
    read_shifted(&job->plate, 3, first, place, shift, behind);
    UNROLL
    for (int plane = 0; plane < 3; plane++)
      plane_store(&job->bent_plate, plane, first, behind[plane]), behind[plane] = real(0);
  }
  if (job->surfaces.values) read_shifted(&job->surfaces, 4, first, place, shift, behind);
  const Real clear = 1.0f - rgba[3];
  if (job->data) {
    const Pixels data =
        job->data == DATA_DISTORTION ? shift : data_pass(job, first, place, rgba, behind[3]);
    plane_store(&job->to, 0, first, data.x), plane_store(&job->to, 1, first, data.y),
        plane_store(&job->to, 2, first, real(0));
  } else {
    UNROLL
    for (int plane = 0; plane < 3; plane++)
      plane_store(&job->to, plane, first,
                  (rgba[plane] + clear * job->surface_gain * behind[plane]) * job->gain[plane]);
  }
  plane_store(&job->to, 3, first, rgba[3] + clear * behind[3]);
}
