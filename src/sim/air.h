// The lattice of buoyant air that a scene's flow layers share.
#pragma once
#include "device.h"

// What one layer needs of the air. Several are met by the widest box and the finest everything
// else.
typedef struct {
  double low_m[3], high_m[3];
  double cell_m, step_s, warm_up_s, top_speed_m_per_s;
} AirClaim;

typedef struct {
  Device *device;
  AirField field;
  double step_s, warm_up_s;
  float ground_m;                // far below if the lattice does not reach the ground
  int cell_count, lattice_steps; // the second, in each of our steps
  LatticeStep lattice;
  AirLift lift;
  Buffer memory;
} Air;

void air_claim_merge(AirClaim *claim, const AirClaim *other);
void air_start(Air *air, Device *device, const AirSettings *settings, const AirClaim *claim);
// Lifts the air by the heat deposited since the last step, and moves it on by `step_s`.
void air_step(Air *air);
void air_stop(Air *air);
