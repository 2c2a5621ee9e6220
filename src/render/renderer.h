// Particle frames to pictures: tree, march and film, on one device.
#pragma once
#include "device.h"

typedef struct Renderer Renderer;

// The scene must have no `auto` left in its camera or shading, and must outlive the renderer.
Renderer *renderer_create(const Scene *scene, Quality quality, Device *device, Pool *pool,
                          Error *error);
void renderer_destroy(Renderer *renderer);

// Takes one Particles per layer of the scene, moving them to the device if need be. The frame's
// number places an orbiting camera.
bool renderer_build_trees(Renderer *renderer, int frame, Particles *layers, Error *error);
// The particles are no longer needed by now.
bool renderer_march(Renderer *renderer, Error *error);

// An image, and its samples on a device that has its own memory. Starts zeroed but for the format.
typedef struct {
  Image image;
  Buffer staged;
} Picture;

// Develops what was last marched. The image is ready after picture_fetch().
bool renderer_develop(Renderer *renderer, Picture *picture, Error *error);
// `device` may be another stream of the renderer's GPU, so that this overlaps the next frame.
bool picture_fetch(Device *device, Picture *picture, Error *error);
void picture_release(Device *device, Picture *picture);
