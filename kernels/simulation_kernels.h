// The simulation's part of catalogue.h. These kernels are compiled without fused multiply-adds, and
// give the same bits on every device. All that this file includes is part of the cache key.
#pragma once
#include "lattice.h"
#include "parcel.h"

#define SIMULATION_KERNELS(X)                                                                      \
  X(lattice_step, LatticeStep, LATTICE_WIDTH, 8192)                                                \
  X(air_lift, AirLift, LANES, 32768)                                                               \
  X(swarm_trace_sources, SwarmRenewal, 1, 32768)                                                   \
  X(swarm_copy_sources, SwarmRenewal, LANES, 8192)                                                 \
  X(parcel_birth, ParcelBirth, LANES, 4096)                                                        \
  X(parcel_advance, ParcelJob, LANES, 2048)                                                        \
  X(parcel_publish, ParcelJob, LANES, 2048)
