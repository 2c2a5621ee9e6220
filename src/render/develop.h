// From linear planes on a device to the samples that a file holds.
#pragma once
#include "device.h"

// What a picture shows. All but the first are for 32 bits, premultiplied, with the beauty's alpha.
typedef enum {
  PASS_BEAUTY,
  PASS_EMISSION,    // these three add up to the beauty, less its glow
  PASS_SCATTER,     // by lit smoke
  PASS_SURFACE,     // objects, with the light cast on them
  PASS_DEPTH,       // R: metres along the view, averaged by what each depth adds; 0 where empty
  PASS_TEMPERATURE, // R: kelvin, averaged by light
  PASS_MOTION,      // R and G: pixels a frame, to the right and down
  PASS_DISTORTION,  // R and G: how far heat shifts what is behind, in pixels, the same ways
  PASS_LAYER,       // plus a layer's index: its light alone, dimmed by the others
} Pass;

static inline bool pass_is_light(int pass) { return pass < PASS_DEPTH || pass >= PASS_LAYER; }

// An image, and its samples on a device that has its own memory. Starts zeroed but for the format
// and the pass.
typedef struct {
  Image image;
  Buffer staged;
  int pass; // Pass
} Picture;

// `image` is exposed already. `plate` has no values if there is none; else it is the background.
void picture_develop(Device *device, const Scene *scene, Planes image, Planes plate,
                     Picture *picture);
// `device` may be another stream of the renderer's GPU, so that this overlaps the next frame.
bool picture_fetch(Device *device, Picture *picture, Error *error);
void picture_release(Device *device, Picture *picture);
