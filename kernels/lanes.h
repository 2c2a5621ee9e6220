// The lane type. Kernels are written over Real, Whole, Bits and Mask, which hold LANES values each:
// vectors on the CPU, and plain scalars (LANES == 1) on CUDA and in host code.
//
// Everything here but rough_inverse_root() gives the same bits at every width.
// Combine masks with &, | and mask_not() only: true is -1 in a vector and 1 in a scalar.
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef LANES
#define LANES 1
#endif

#ifdef __CUDACC__
#define KERNEL static __device__ __forceinline__
#define LONG_KERNEL KERNEL
#else
#define KERNEL static inline __attribute__((always_inline, unused))
// Too long for a call to matter, and so compiled once.
#define LONG_KERNEL static __attribute__((noinline, unused))
#endif
#ifdef __NVCC__
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("GCC unroll 32")
#endif

// Arrays are padded to this many items, so that the last vector may overhang the count.
enum { WIDEST_LANES = 16 };

#if LANES == 1
#include "lanes_scalar.h"
#else
#include "lanes_vector.h"
#endif

KERNEL Real minimum_of(Real a, float b) { return minimum(a, real(b)); }
KERNEL Real maximum_of(Real a, float b) { return maximum(a, real(b)); }
KERNEL Real clamp(Real x, float low, float high) { return minimum_of(maximum_of(x, low), high); }
KERNEL Real absolute(Real x) { return from_bits(to_bits(x) & 0x7fffffffu); }
KERNEL Real only(Mask keep, Real x) { return choose(keep, x, real(0)); }
KERNEL Mask all_lanes(void) { return whole(0) == 0; }
KERNEL bool any_lane(Mask mask) { return mask_bits(mask) != 0; }
KERNEL Real blend(Real from, Real to, Real amount) { return from + (to - from) * amount; }

// Both for |x| < 2^22.
KERNEL Real nearest(Real x) { return (x + 12582912.0f) - 12582912.0f; }
KERNEL Real round_down(Real x) {
  const Real near = nearest(x);
  return near - only(near > x, real(1));
}

KERNEL Real smoothstep(Real x) {
  const Real t = clamp(x, 0, 1);
  return t * t * (3.0f - 2.0f * t);
}

KERNEL float least_lane(Real x) {
  float least = LANE(x, 0);
  for (int lane = 1; lane < LANES; lane++) least = LANE(x, lane) < least ? LANE(x, lane) : least;
  return least;
}

// Its rounding depends on the width, so it is not for simulations.
KERNEL float lane_sum(Real x) {
  float sum = 0;
  for (int lane = 0; lane < LANES; lane++) sum += LANE(x, lane);
  return sum;
}

// Visits the set bits of a uint64_t, lowest first.
#define FOR_EACH_BIT(bit, bits)                                                                    \
  for (uint64_t rest_##bit = (bits), (bit) = 0; rest_##bit && ((bit) = lowest_bit(rest_##bit), 1); \
       rest_##bit &= rest_##bit - 1)

// What differs between compilers for one thread. Atomics are on integers only, so that the order
// of arrival cannot change a result.
#ifdef __CUDACC__
KERNEL uint64_t lowest_bit(uint64_t bits) { return __ffsll(bits) - 1; }
KERNEL void prefetch(const void *address) { (void)address; }
KERNEL float *pinned(const float *address) { return (float *)address; }
KERNEL void atomic_add(int32_t *target, int32_t amount) { atomicAdd(target, amount); }
KERNEL int32_t atomic_swap(int32_t *target, int32_t value) {
  __threadfence();
  const int32_t old = atomicExch(target, value);
  __threadfence();
  return old;
}
#else
KERNEL uint64_t lowest_bit(uint64_t bits) { return (uint64_t)__builtin_ctzll(bits); }
KERNEL void prefetch(const void *address) { __builtin_prefetch(address); }
// Keeps an address in a register. Otherwise gcc gives each offset from it a pointer of its own, and
// runs out of registers.
KERNEL float *pinned(const float *address) {
  __asm__("" : "+r"(address));
  return (float *)address;
}
KERNEL void atomic_add(int32_t *target, int32_t amount) {
  __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
}
// Also publishes this thread's earlier writes, and sees those of the thread that swapped before.
KERNEL int32_t atomic_swap(int32_t *target, int32_t value) {
  return __atomic_exchange_n(target, value, __ATOMIC_ACQ_REL);
}
#endif
