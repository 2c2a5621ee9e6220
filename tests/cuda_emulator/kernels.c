// Compiles the real .cu files as C, with CUDA's keywords and intrinsics defined over blocks.h.
#include "blocks.h"

#include <math.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-suspicious-include): the names are CUDA's.
#define __CUDACC__
#define __global__
#define __device__
#define __grid_constant__
#define __launch_bounds__(threads)
#define __forceinline__ inline
#define __shared__ // static serves, as one block runs at a time
#define __syncthreads() emulated_barrier(__LINE__)
#define __threadfence()
#define __ffsll(bits) __builtin_ffsll((long long)(bits))
#define __popc __builtin_popcount
#define rsqrtf(x) (1.0f / sqrtf(x))
#define atomicAdd(target, amount) __atomic_fetch_add(target, amount, __ATOMIC_RELAXED)
#define atomicExch(target, value) __atomic_exchange_n(target, value, __ATOMIC_RELAXED)
#define __match_any_sync(all, value) threads_with(value, value, __LINE__)
#define __ballot_sync(all, vote) threads_with((vote) != 0, 1, __LINE__)
#define __shfl_sync(all, value, thread) value_of(value, thread, __LINE__)
#define __shfl_xor_sync(all, value, gap) value_of(value, threadIdx.x ^ (gap), __LINE__)

static uint32_t threads_with(uint32_t mine, uint32_t wanted, int line) {
  const uint32_t *values = emulated_exchange(mine, line);
  uint32_t threads = 0;
  for (int thread = 0; thread < 32; thread++)
    threads |= (uint32_t)(values[thread] == wanted) << thread;
  return threads;
}

static float value_of(float mine, unsigned thread, int line) {
  uint32_t bits;
  memcpy(&bits, &mine, sizeof bits);
  memcpy(&mine, &emulated_exchange(bits, line)[thread], sizeof bits);
  return mine;
}

#include "cuda/primitives.cu"
#include "cuda/rendering.cu"
#include "cuda/simulation.cu"
// NOLINTEND(bugprone-reserved-identifier, bugprone-suspicious-include)
