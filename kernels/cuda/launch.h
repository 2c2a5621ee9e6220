// What the host hands to a CUDA kernel. One type serves them all, so the host code is plain C.
#pragma once
#include "catalogue.h"

// A block scans SCAN_ITEMS values, or sorts SORT_ITEMS keys by one digit.
enum { BLOCK_THREADS = 128, SCAN_THREAD_ITEMS = 8, SCAN_ITEMS = BLOCK_THREADS * SCAN_THREAD_ITEMS };
enum {
  WARP_THREADS = 32,
  SORT_ITEMS = 1024,
  SORT_DIGIT_BITS = 8,
  SORT_DIGITS = 1 << SORT_DIGIT_BITS
};

typedef struct {
  int32_t *values, *block_sums;
} ScanJob;

typedef struct {
  const uint32_t *keys;
  const int32_t *order;
  uint32_t *sorted_keys;
  int32_t *sorted_order;
  int32_t *places; // [digit * blocks + block]: counts, and after a scan the first place of each
  int shift;
} SortJob;

#define LAUNCH_MEMBER(name, Job, width, grain) Job name;
typedef struct {
  int count;
  union {
    SIMULATION_KERNELS(LAUNCH_MEMBER)
    RENDERING_KERNELS(LAUNCH_MEMBER)
    March march_tile;
    ScanJob scan;
    SortJob sort;
  } job;
} Launch;

enum {
  KERNEL_scan_blocks = KERNEL_COUNT,
  KERNEL_scan_add,
  KERNEL_sort_count,
  KERNEL_sort_scatter,
  CUDA_KERNEL_COUNT
};

#ifdef __cplusplus
extern "C" {
#endif
// Each .cu file enters its kernels in the table.
void cuda_add_simulation_kernels(const void **kernels);
void cuda_add_rendering_kernels(const void **kernels);
void cuda_add_primitives(const void **kernels);
#ifdef __cplusplus
}
#endif

// __grid_constant__ lets a kernel point into its job without copying it.
#define CUDA_KERNEL(name, threads)                                                                 \
  static __global__ void __launch_bounds__(threads)                                                \
      cuda_##name(const __grid_constant__ Launch launch)

// One thread per item.
#define DEFINE_KERNEL(name, Job, width, grain)                                                     \
  CUDA_KERNEL(name, BLOCK_THREADS) {                                                               \
    const int item = (int)(blockIdx.x * BLOCK_THREADS + threadIdx.x);                              \
    if (item < launch.count) name(&launch.job.name, item);                                         \
  }
#define ADD_KERNEL(name, ...) kernels[KERNEL_##name] = (const void *)cuda_##name;
