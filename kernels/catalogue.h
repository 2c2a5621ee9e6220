// Every kernel that a device can run. Each back end builds its launchers from these lists.
//
// A row is X(name, job type, items per call, items per task on the CPU).
#pragma once
#include "film.h"
#include "simulation_kernels.h"

#define RENDERING_KERNELS(X)                                                                       \
  X(sphere_project, SphereProjection, LANES, 4096)                                                 \
  X(flat_project, FlatProjection, LANES, 4096)                                                     \
  X(tree_fill_leaves, TreeBuild, 1, 16384)                                                         \
  X(tree_climb, TreeBuild, 1, 512)                                                                 \
  X(film_develop, Develop, LANES, 32768)

#define KERNEL_ID(name, Job, width, grain) KERNEL_##name,
typedef enum {
  SIMULATION_KERNELS(KERNEL_ID) RENDERING_KERNELS(KERNEL_ID) KERNEL_march_tile, // run by teams
  KERNEL_COUNT
} KernelId;
