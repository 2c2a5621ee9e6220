// The simulation's part of catalogue.h. These kernels are compiled without fused multiply-adds, and
// give the same bits on every device. All that this file includes is part of the cache key.
#pragma once
#include "draught.h"
#include "methods/ember_cubic.h"
#include "methods/ember_flow.h"
#include "methods/ember_lattice.h"
#include "methods/ember_tree.h"
#include "methods/flame_ballistic.h"
#include "methods/flame_fractal.h"
#include "methods/flame_gaussian.h"
#include "methods/smoke_cooling.h"
#include "parcel_birth.h"
#include "walls.h"

#define SIMULATION_KERNELS(X)                                                                      \
  X(lattice_step, LatticeStep, LATTICE_WIDTH, 8192)                                                \
  X(air_draught, Draught, LANES, 8192)                                                             \
  X(walls_fill, WallJob, LANES, 4096)                                                              \
  X(walls_link, WallJob, LANES, 16384)                                                             \
  X(bed_spread, FuelBed, LANES, 2048)                                                              \
  X(bed_settle, FuelBed, 1, 32768)                                                                 \
  X(bed_publish, FuelBed, 1, 32768)                                                                \
  X(soot_birth, SootBirth, LANES, 16384)                                                           \
  X(swarm_trace_sources, SwarmRenewal, 1, 32768)                                                   \
  X(swarm_copy_sources, SwarmRenewal, LANES, 8192)                                                 \
  X(parcel_birth, ParcelBirth, LANES, 4096)                                                        \
  X(parcel_advance, ParcelJob, LANES, 2048)                                                        \
  X(parcel_publish, ParcelJob, LANES, 2048)                                                        \
  X(motion_mark_living, MotionJob, LANES, 32768)                                                   \
  X(bgk_collide, BgkLattice, LANES, 4096)                                                          \
  X(bgk_stream, BgkLattice, 1, 4096)                                                               \
  X(ember_lattice, EmberLattice, LANES, 16384)                                                     \
  X(ember_tree, EmberTree, LANES, 16384)                                                           \
  X(ember_cubic, EmberCubic, LANES, 16384)                                                         \
  X(ember_flow, EmberFlow, LANES, 2048)                                                            \
  X(flame_fractal, FlameFractal, LANES, 1024)                                                      \
  X(flame_ballistic, FlameBallistic, LANES, 16384)                                                 \
  X(flame_gaussian, FlameGaussian, LANES, 4096)                                                    \
  X(smoke_cooling, SmokeCooling, LANES, 8192)
