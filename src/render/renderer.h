// Particle frames to pictures: tree, march and film, on one device.
#pragma once
#include "device.h"

typedef struct Renderer Renderer;

// The scene must have no `auto` left in its camera or shading, and must outlive the renderer.
Renderer *renderer_create(const Scene *scene, Quality quality, Device *device, Pool *pool,
                          Error *error);
void renderer_destroy(Renderer *renderer);

// Renders one Particles per layer of the scene, moving them to the device if need be.
bool renderer_draw(Renderer *renderer, Particles *layers, Error *error);
// Develops the last picture drawn in `image->format`. Allocates `image->pixels` if that is NULL.
bool renderer_develop(Renderer *renderer, Image *image, Error *error);
