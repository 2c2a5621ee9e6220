// Settings to particle frames. The result depends only on the scene's SIMULATED parameters and the
// frame's number: not on the camera, the device, the threads, or which frames were asked for
// before.
#pragma once
#include "sim/method.h"

typedef struct Simulation Simulation;

// The scene must outlive it.
Simulation *simulation_create(const Scene *scene, Device *device, Error *error);
void simulation_destroy(Simulation *simulation);

// Fills `layers[i]` for each simulated layer i, on the device. Frames must be asked for in order.
bool simulation_frame(Simulation *simulation, int frame, Particles *layers, Error *error);

// For following one simulated layer step by step. simulation_reach() takes every step up to a time
// after frame 1, and returns the seconds left over.
float simulation_reach(Simulation *simulation, int layer, double time_s);
void simulation_step(Simulation *simulation, int layer);
const MethodState *simulation_state(const Simulation *simulation, int layer);
// NULL if the scene has no lattice.
const Air *simulation_air(const Simulation *simulation);

// All that a new simulation of the same scene, by the same build, needs to carry on with the same
// bits. The caller checks the stream, and that the bytes are whole.
bool simulation_save(Simulation *simulation, FILE *stream, Error *error);
bool simulation_restore(Simulation *simulation, const void *bytes, size_t size, Error *error);
