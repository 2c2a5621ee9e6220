// What the viewport draws over the picture, from the simulation: the air, and particles' paths.
#pragma once
#include "sim/simulation.h"
#include "studio/job.h"

#include <jansson.h>

enum { ARROWS_A_SIDE = 20 };

// The air's velocity on the three middle planes of its lattice.
typedef struct {
  float gap_m;
  int counts[3]; // by the axis that is normal to the plane
  struct {
    float at_m[3], velocity_m_per_s[3];
  } planes[3][ARROWS_A_SIDE * ARROWS_A_SIDE];
} Arrows;

// From the first layer that moves in air, if any. `layers` holds the frame's particles, on the
// host.
void arrows_sample(const Simulation *simulation, const Scene *scene, const Particles *layers,
                   Arrows *arrows);
json_t *arrows_to_json(const Arrows *arrows);

// Follows a few particles of each simulated layer, in a simulation of its own. Starts zeroed.
typedef struct {
  Job job;
  Scene *scene;
  int threads;
  json_t *paths; // when done: for each simulated layer, its paths, each as x, y, z, x, y, z...
  Error error;
} Tracer;

// Takes over the scene.
bool tracer_start(Tracer *tracer, Scene *scene, int threads, Error *error);
void tracer_end(Tracer *tracer);
