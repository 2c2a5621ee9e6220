// Follows particles from birth to death, one step of their method at a time.
#pragma once
#include "sim/simulation.h"

enum { MAX_PATHS = 100000, MAX_PATH_POINTS = 100000000 };

typedef struct {
  int step_count, capacity;
  float (*points_m)[3]; // from the layer's origin
} Path;

typedef struct {
  int count;
  Path *paths;
  double origin_m[3];
} Paths;

// The first `count` particles born from frame 1 on; fewer if births dry up. A parcel that splits is
// followed into its first half. The simulation must be on the CPU, and not yet past frame 1.
bool paths_follow(Simulation *simulation, int layer, int count, Paths *paths, Error *error);
void paths_free(Paths *paths);
