// The prefix sum and the radix sort. They are short enough to write, and so the emulator runs them.
#include "cuda/launch.h"

// Scans each block's values on their own, and notes their total.
CUDA_KERNEL(scan_blocks, BLOCK_THREADS) {
  static __shared__ int32_t sums[BLOCK_THREADS];
  const ScanJob *job = &launch.job.scan;
  const int thread = (int)threadIdx.x,
            first = (int)blockIdx.x * SCAN_ITEMS + thread * SCAN_THREAD_ITEMS;
  int32_t own[SCAN_THREAD_ITEMS], sum = 0;
  UNROLL
  for (int item = 0; item < SCAN_THREAD_ITEMS; item++)
    sum += own[item] = first + item < launch.count ? job->values[first + item] : 0;
  for (int gap = 1; gap < BLOCK_THREADS; gap *= 2) {
    sums[thread] = sum;
    __syncthreads();
    if (thread >= gap) sum += sums[thread - gap];
    __syncthreads();
  }
  if (thread == BLOCK_THREADS - 1) job->block_sums[blockIdx.x] = sum;
  UNROLL
  for (int item = SCAN_THREAD_ITEMS - 1; item >= 0; item--) {
    sum -= own[item];
    if (first + item < launch.count) job->values[first + item] = sum;
  }
}

CUDA_KERNEL(scan_add, BLOCK_THREADS) {
  const int item = (int)(blockIdx.x * BLOCK_THREADS + threadIdx.x);
  if (item < launch.count)
    launch.job.scan.values[item] += launch.job.scan.block_sums[item / SCAN_ITEMS];
}

CUDA_KERNEL(sort_count, BLOCK_THREADS) {
  static __shared__ int32_t counts[SORT_DIGITS];
  const SortJob *job = &launch.job.sort;
  const int thread = (int)threadIdx.x, first = (int)blockIdx.x * SORT_ITEMS;
  for (int digit = thread; digit < SORT_DIGITS; digit += BLOCK_THREADS) counts[digit] = 0;
  __syncthreads();
  for (int item = first + thread; item < first + SORT_ITEMS && item < launch.count;
       item += BLOCK_THREADS)
    atomic_add(&counts[(job->keys[item] >> job->shift) % SORT_DIGITS], 1);
  __syncthreads();
  for (int digit = thread; digit < SORT_DIGITS; digit += BLOCK_THREADS)
    job->places[digit * gridDim.x + blockIdx.x] = counts[digit];
}

// One warp takes its block's keys 32 at a time, in order, so that ties stay as they were.
CUDA_KERNEL(sort_scatter, WARP_THREADS) {
  static __shared__ int32_t places[SORT_DIGITS];
  const SortJob *job = &launch.job.sort;
  const int thread = (int)threadIdx.x, first = (int)blockIdx.x * SORT_ITEMS;
  for (int digit = thread; digit < SORT_DIGITS; digit += WARP_THREADS)
    places[digit] = job->places[digit * gridDim.x + blockIdx.x];
  for (int round = first; round < first + SORT_ITEMS && round < launch.count;
       round += WARP_THREADS) {
    const bool live = round + thread < launch.count;
    const uint32_t key = live ? job->keys[round + thread] : ~0u,
                   digit = (key >> job->shift) % SORT_DIGITS;
    const uint32_t peers = __match_any_sync(~0u, digit);
    __syncthreads();
    const int place = places[digit] + __popc(peers & ((1u << thread) - 1));
    __syncthreads();
    if (peers >> thread == 1) places[digit] = place + 1; // the last with this digit
    if (!live) continue;
    job->sorted_keys[place] = key;
    job->sorted_order[place] = job->order[round + thread];
  }
}

void cuda_add_primitives(const void **kernels) {
  ADD_KERNEL(scan_blocks, )
  ADD_KERNEL(scan_add, )
  ADD_KERNEL(sort_count, )
  ADD_KERNEL(sort_scatter, )
}
