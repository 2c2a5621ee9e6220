// Settings to particle frames. The result depends only on the scene's SIMULATED parameters and the
// frame's number: not on the camera, the device, the threads, or which frames were asked for
// before.
#pragma once
#include "device.h"

typedef struct Simulation Simulation;

// The scene must outlive it.
Simulation *simulation_create(const Scene *scene, Device *device, Error *error);
void simulation_destroy(Simulation *simulation);

// Fills `layers[i]` for each simulated layer i, on the device. Frames must be asked for in order.
bool simulation_frame(Simulation *simulation, int frame, Particles *layers, Error *error);
