// simulation.c and rendering.c are compiled once per instruction set, or tier, with LANES and TIER
// set.
#pragma once
#include "base/pool.h"
#include "catalogue.h"

typedef struct {
  LoopBody bodies[KERNEL_COUNT];
  int tile_width_px, tile_height_px;
} CpuKernels;

#define TIER_JOIN(part, tier) part##_##tier
#define TIER_FUNCTION(part, tier) TIER_JOIN(part, tier)
#define DECLARE_TIER(tier)                                                                         \
  void TIER_FUNCTION(add_simulation_kernels, tier)(CpuKernels * kernels);                          \
  void TIER_FUNCTION(add_rendering_kernels, tier)(CpuKernels * kernels);

// The job is copied so that the compiler knows that no store changes it.
#define DEFINE_LOOP(name, Job, width, grain)                                                       \
  static void loop_##name(const void *context, int begin, int end) {                               \
    const Job job = *(const Job *)context;                                                         \
    for (int item = begin; item < end; item += (width)) name(&job, item);                          \
  }
#define ADD_LOOP(name, Job, width, grain) kernels->bodies[KERNEL_##name] = loop_##name;
