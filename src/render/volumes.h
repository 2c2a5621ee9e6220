// A frame's particle layers: their trees, and marches through them.
#pragma once
#include "render/kd_tree.h"
#include "render/moment.h"

enum { COARSE_LEVELS = 2 };

typedef struct {
  Shade shade; // as it is in this frame
  Style style;
  Shader shader;
  Stamp stamp;
  MarchLayer drawn;
  Buffer device_shader, projected, texels, lit;
  KdTree tree;
} LayerState;

typedef struct {
  LayerState layers[MAX_LAYERS];
  TreeScratch scratch;
  Buffer march_layers, coarse[COARSE_LEVELS];
  March march;
  bool shaded; // whether the shaders have been made
} Volumes;

// Brings the shaders and textures up to the moment, on the host and on the device.
void volumes_shade(Volumes *volumes, const Moment *moment);
// `lighting` is for the `scatter` layers. `hidden` says whether flats need their true
// depth, as when anything will stand in their way.
void volumes_build(Volumes *volumes, const Moment *moment, const Lighting *lighting, bool hidden);

typedef struct {
  uint64_t shown;   // a bit for each of the scene's layers that gives light; the others only absorb
  bool whole_alpha; // march even where there is nothing to show
  bool temperature; // R is kelvin times G
  bool deep;        // also fill PLANE_DEPTH
  bool every_pixel; // has a ray of its own, however smooth the picture
  Planes barrier;   // the objects' picture; it has no values if there is none
} MarchOrder;

void volumes_march(Volumes *volumes, const Moment *moment, MarchOrder order, Planes image);
void volumes_release(Volumes *volumes, Device *device);
