// Every kernel that a device can run. Each back end builds its launchers from these lists.
//
// A row is X(name, job type, items per call, items per task on the CPU).
#pragma once
#include "compose.h"
#include "crowd.h"
#include "film.h"
#include "simulation_kernels.h"

#define RENDERING_KERNELS(X)                                                                       \
  X(sphere_project, SphereProjection, LANES, 4096)                                                 \
  X(flat_project, FlatProjection, LANES, 4096)                                                     \
  X(tree_fill_leaves, TreeBuild, 1, 16384)                                                         \
  X(crowd_find, Crowds, 1, 4096)                                                                   \
  X(crowd_rank, Crowds, 1, 16384)                                                                  \
  X(crowd_merge, Crowds, 1, 512)                                                                   \
  X(tree_climb, TreeBuild, 1, 512)                                                                 \
  X(matter_survey, MatterSurvey, 1, 16)                                                            \
  X(matter_deposit_glow, MatterDeposit, LANES, 16384)                                              \
  X(matter_deposit_smoke, MatterDeposit, LANES, 8192)                                              \
  X(medium_fill, MediumFill, LANES, 32768)                                                         \
  X(smoke_light, SmokeLight, LANES, 1024)                                                          \
  X(scorch_mark, ScorchMark, 1, 65536)                                                             \
  X(surface_gather, SurfaceJob, LANES, 512)                                                        \
  X(surface_smooth, SurfaceJob, LANES, 4096)                                                       \
  X(surface_shade, SurfaceJob, LANES, 4096)                                                        \
  X(surface_motion, SurfaceMotion, LANES, 2048)                                                    \
  X(field_splat, FieldSplat, LANES, 16384)                                                         \
  X(field_settle, Planes, LANES, 32768)                                                            \
  X(motion_smear, Smear, LANES, 8192)                                                              \
  X(defocus_measure, Defocus, LANES, 65536)                                                        \
  X(pyramid_halve, Halving, LANES, 16384)                                                          \
  X(pyramid_double, Doubling, LANES, 32768)                                                        \
  X(compose, Compose, LANES, 32768)                                                                \
  X(film_develop, Develop, LANES, 32768)

#define KERNEL_ID(name, Job, width, grain) KERNEL_##name,
typedef enum {
  SIMULATION_KERNELS(KERNEL_ID) RENDERING_KERNELS(KERNEL_ID) KERNEL_march_tile, // run by teams
  KERNEL_COUNT
} KernelId;
