// What every part of the renderer needs to know of the frame in hand.
#pragma once
#include "device.h"
#include "render/camera.h"

typedef struct {
  Device *device;
  const Scene *scene;
  Quality quality;
  double time_s, frame_s; // on the fire's clock: now, and since the frame before
  CameraSettings settings;
  FilmSettings film;
  Camera camera;
  Lens lens;
  Shutter shutter;
  bool camera_moves;
  const Particles *layers; // on the device
} Moment;

// Fills in all but the first three fields.
void moment_set(Moment *moment, int frame, const Particles *layers);
// For the motion over `seconds` before now.
Shutter moment_shutter(const Moment *moment, double seconds);
// All but where its particles are filed.
Projection moment_projection(const Moment *moment, int layer);

static inline bool moment_shows(const Moment *moment, int layer) {
  return moment->scene->layers[layer].visible && moment->layers[layer].count > 0;
}

// A continuous sheet or a lit smoke is blurred as a picture. All else is blurred particle by
// particle.
static inline bool blurred_as_picture(const Layer *layer) {
  return layer->draw == DRAW_VOLUME &&
         (layer->shade.model == MODEL_FLAME || layer->shade.model == MODEL_SCATTER);
}
