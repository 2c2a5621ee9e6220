// Blurs of whole pictures: depth of field, motion and glow. kernels/optics.h has the maths.
#pragma once
#include "render/surfaces.h"

typedef struct {
  Buffer levels[PYRAMID_LEVELS], variance, flags, smeared, fields[2];
} Optics;

// Both blur a picture's first four planes in place. A `solid` picture is of surfaces.
void optics_defocus(Optics *optics, const Moment *moment, Planes image, int depth_plane,
                    bool solid);
void optics_smear(Optics *optics, const Moment *moment, Planes image, Planes field,
                  const float *barrier_m);
void optics_glow(Optics *optics, const Moment *moment, Planes image);

// Coarse pictures of motion over the shutter: of the layers with a bit in `layers`, with their
// heat, and of the objects. Depths in them are in units of the lens's focus.
Planes optics_volume_field(Optics *optics, const Moment *moment, Shutter shutter, uint64_t layers);
Planes optics_surface_field(Optics *optics, const Moment *moment, Shutter shutter,
                            const SurfaceJob *surfaces);

// The size of a flame's smallest features, which sets that of its haze.
float flame_detail_m(const Particles *flame);
void optics_release(Optics *optics, Device *device);
