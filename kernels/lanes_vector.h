// 4, 8 or 16 lanes as compiler vectors. Include lanes.h, not this.
#pragma once

typedef float Real __attribute__((vector_size(4 * LANES)));
typedef int32_t Whole __attribute__((vector_size(4 * LANES)));
typedef uint32_t Bits __attribute__((vector_size(4 * LANES)));
typedef Whole Mask;
typedef Real LooseReal __attribute__((aligned(4)));
typedef Whole LooseWhole __attribute__((aligned(4)));

#define LANE(vector, index) ((vector)[index])

// C has no operators for a few things that the hardware does in one instruction.
#if LANES == 16 && defined(__AVX512DQ__)
#define NATIVE(name) _mm512_##name
#define NATIVE_MASK_BITS(mask) _mm512_movepi32_mask((__m512i)(mask))
#define NATIVE_INVERSE_ROOT _mm512_rsqrt14_ps
#elif LANES == 8 && defined(__AVX2__)
#define NATIVE(name) _mm256_##name
#define NATIVE_MASK_BITS(mask) _mm256_movemask_ps((__m256)(mask))
#define NATIVE_INVERSE_ROOT _mm256_rsqrt_ps
#elif LANES == 4 && defined(__SSE2__) && !defined(PLAIN_VECTORS)
#define NATIVE(name) _mm_##name
#define NATIVE_MASK_BITS(mask) _mm_movemask_ps((__m128)(mask))
#define NATIVE_INVERSE_ROOT _mm_rsqrt_ps
#endif
#ifdef NATIVE
#include <immintrin.h>
#endif

KERNEL Real real(float x) { return x - (Real){0}; }
KERNEL Whole whole(int32_t x) { return x + (Whole){0}; }

KERNEL Real to_real(Whole x) { return __builtin_convertvector(x, Real); }
KERNEL Whole to_whole(Real x) { return __builtin_convertvector(x, Whole); }
KERNEL Bits to_bits(Real x) { return (Bits)x; }
KERNEL Real from_bits(Bits bits) { return (Real)bits; }

KERNEL Real load(const float *from) { return *(const LooseReal *)from; }
KERNEL Whole load_whole(const int32_t *from) { return *(const LooseWhole *)from; }
KERNEL void store(float *to, Real x) { *(LooseReal *)to = x; }
KERNEL void store_whole(int32_t *to, Whole x) { *(LooseWhole *)to = x; }

KERNEL Whole lane_index(void) {
  static const int32_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load_whole(counting);
}

KERNEL Whole choose_whole(Mask mask, Whole yes, Whole no) { return (mask & yes) | (~mask & no); }
KERNEL Real choose(Mask mask, Real yes, Real no) {
  return (Real)choose_whole(mask, (Whole)yes, (Whole)no);
}
KERNEL Mask mask_not(Mask mask) { return ~mask; }

#ifdef NATIVE
KERNEL uint32_t mask_bits(Mask mask) { return (uint32_t)NATIVE_MASK_BITS(mask); }
KERNEL Real minimum(Real a, Real b) { return NATIVE(min_ps)(a, b); }
KERNEL Real maximum(Real a, Real b) { return NATIVE(max_ps)(a, b); }
KERNEL Real square_root(Real x) { return NATIVE(sqrt_ps)(x); }
// To about 12 bits, and different on each make of processor: for rendering only.
KERNEL Real rough_inverse_root(Real x) { return NATIVE_INVERSE_ROOT(x); }
#else
KERNEL uint32_t mask_bits(Mask mask) {
  uint32_t bits = 0;
  for (int lane = 0; lane < LANES; lane++) bits |= ((uint32_t)mask[lane] & 1u) << lane;
  return bits;
}
KERNEL Real minimum(Real a, Real b) { return choose(a < b, a, b); }
KERNEL Real maximum(Real a, Real b) { return choose(a > b, a, b); }
KERNEL Real square_root(Real x) {
  for (int lane = 0; lane < LANES; lane++) x[lane] = sqrtf(x[lane]);
  return x;
}
KERNEL Real rough_inverse_root(Real x) { return 1.0f / square_root(x); }
#endif

// Plain loads: the gather instruction is slower on AMD, and on Intel since the Downfall fix.
KERNEL Real gather(const float *from, Whole index) {
  Real result = {0};
  UNROLL
  for (int lane = 0; lane < LANES; lane++) result[lane] = from[index[lane]];
  return result;
}

#if LANES == 4
#define EACH_LANE(X) X(0), X(1), X(2), X(3)
#elif LANES == 8
#define EACH_LANE(X) X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7)
#else
#define EACH_LANE(X)                                                                               \
  X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9), X(10), X(11), X(12), X(13), X(14),   \
      X(15)
#endif
#define TWICE(lane) (2 * (lane))
#define HALF(lane) ((lane) / 2)

// from[2 * lane]
KERNEL Real load_every_other(const float *from) {
  return __builtin_shufflevector(load(from), load(from + LANES), EACH_LANE(TWICE));
}

// from[lane / 2]
KERNEL Real load_each_twice(const float *from) {
  return __builtin_shufflevector(load(from), load(from), EACH_LANE(HALF));
}

typedef float Quad __attribute__((vector_size(16), aligned(4)));
#define QUAD_AT(lane) (*(const Quad *)(from + index[lane]))
#define JOIN_QUADS(low, high) __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7)
// Applies a four-wide shuffle pattern within every group of four lanes.
#define PICK(at, a, b, c, d) (at) + (a), (at) + (b), (at) + (c), (at) + (d)
#if LANES == 4
#define EACH_QUAD(...) PICK(0, __VA_ARGS__)
#define QUADS(lane) QUAD_AT(lane)
#elif LANES == 8
#define EACH_QUAD(...) PICK(0, __VA_ARGS__), PICK(4, __VA_ARGS__)
#ifdef NATIVE // gcc 12 spends extra shuffles on the portable form
#define QUADS(lane) _mm256_set_m128(QUAD_AT((lane) + 4), QUAD_AT(lane))
#else
#define QUADS(lane) JOIN_QUADS(QUAD_AT(lane), QUAD_AT((lane) + 4))
#endif
#else
#define EACH_QUAD(...)                                                                             \
  PICK(0, __VA_ARGS__), PICK(4, __VA_ARGS__), PICK(8, __VA_ARGS__), PICK(12, __VA_ARGS__)
#define QUADS(lane)                                                                                \
  __builtin_shufflevector(JOIN_QUADS(QUAD_AT(lane), QUAD_AT((lane) + 4)),                          \
                          JOIN_QUADS(QUAD_AT((lane) + 8), QUAD_AT((lane) + 12)),                   \
                          EACH_QUAD(0, 1, 2, 3))
#endif

// out[k] = from[index + k]: one load per lane, then a transpose.
KERNEL void gather_four(const float *from, Whole index, Real out[4]) {
  const Real a = QUADS(0), b = QUADS(1), c = QUADS(2), d = QUADS(3);
  const Real ab_low = __builtin_shufflevector(a, b, EACH_QUAD(0, LANES, 1, LANES + 1));
  const Real cd_low = __builtin_shufflevector(c, d, EACH_QUAD(0, LANES, 1, LANES + 1));
  const Real ab_high = __builtin_shufflevector(a, b, EACH_QUAD(2, LANES + 2, 3, LANES + 3));
  const Real cd_high = __builtin_shufflevector(c, d, EACH_QUAD(2, LANES + 2, 3, LANES + 3));
  out[0] = __builtin_shufflevector(ab_low, cd_low, EACH_QUAD(0, 1, LANES, LANES + 1));
  out[1] = __builtin_shufflevector(ab_low, cd_low, EACH_QUAD(2, 3, LANES + 2, LANES + 3));
  out[2] = __builtin_shufflevector(ab_high, cd_high, EACH_QUAD(0, 1, LANES, LANES + 1));
  out[3] = __builtin_shufflevector(ab_high, cd_high, EACH_QUAD(2, 3, LANES + 2, LANES + 3));
}
