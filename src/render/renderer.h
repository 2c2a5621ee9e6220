// Particle frames to pictures: tree, march and film, on one device.
#pragma once
#include "render/develop.h"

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

// Develops what was last marched. The image is ready after picture_fetch().
bool renderer_develop(Renderer *renderer, Picture *picture, Error *error);
