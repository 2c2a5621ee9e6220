// Particle frames to pictures: tree, march and film, on one device.
#pragma once
#include "render/develop.h"

typedef struct Renderer Renderer;

// The scene must have no `auto` left in its camera, shading or objects, and must outlive the
// renderer.
Renderer *renderer_create(const Scene *scene, Quality quality, Device *device, Pool *pool,
                          Error *error);
void renderer_destroy(Renderer *renderer);

// Linear floats of any size, for the frames to come. Either has no pixels if there is none.
bool renderer_set_plate(Renderer *renderer, const Image *colour, const Image *depth, Error *error);

// Takes one Particles per layer of the scene, moving them to the device if need be. They must last
// until the frame's pictures are developed.
bool renderer_build_trees(Renderer *renderer, int frame, Particles *layers, Error *error);
bool renderer_march(Renderer *renderer, Error *error);
// Develops what was last marched; a pass other than the beauty costs another march. The image is
// ready after picture_fetch().
bool renderer_develop(Renderer *renderer, Picture *picture, Error *error);
