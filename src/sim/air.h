// The lattice of buoyant air that a scene's flow layers share.
#pragma once
#include "shapes/solids.h"

// What one layer needs of the air. Several are met by the widest box and the finest everything
// else.
typedef struct {
  double low_m[3], high_m[3];
  double cell_m, step_s, warm_up_s, top_speed_m_per_s;
  bool throws, kindles; // whether fuel pushes the air, and whether embers can light any
} AirClaim;

// With the arrays, this is all that changes from step to step.
typedef struct {
  int steps_done;
  double drift_m[3]; // how far the wind has carried the air
} AirProgress;

typedef struct {
  Device *device;
  const Scene *scene;
  AirField field;
  double step_s, warm_up_s;
  double unit_m_per_s;           // one cell a step of the lattice
  float ground_m;                // far below if the lattice does not reach the ground
  int cell_count, lattice_steps; // the second, in each of our steps
  AirProgress progress;
  LatticeStep lattice;
  Draught draught;
  WallJob walls;
  float *arrays;
  Buffer memory;
} Air;

void air_claim_merge(AirClaim *claim, const AirClaim *other);
void air_start(Air *air, Device *device, const Scene *scene, const AirClaim *claim);
// Marks where the objects now are.
void air_block(Air *air, const SolidSet *colliders);
// Warms the air by the heat deposited since the last step, and moves it on from `time_s`.
void air_step(Air *air, double time_s);
// The lattice's part of that.
void air_run_lattice(Air *air);
// Points the kernels at the arrays that `progress` says are current.
void air_resume(Air *air);
void air_stop(Air *air);
