// One lane. Include lanes.h, not this.
#pragma once

typedef float Real;
typedef int32_t Whole;
typedef uint32_t Bits;
typedef int32_t Mask;

#define LANE(vector, index) ((void)(index), (vector))

KERNEL Real real(float x) { return x; }
KERNEL Whole whole(int32_t x) { return x; }
KERNEL Whole lane_index(void) { return 0; }

KERNEL Real to_real(Whole x) { return (Real)x; }
KERNEL Whole to_whole(Real x) { return (Whole)x; }
KERNEL Bits to_bits(Real x) {
  Bits bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}
KERNEL Real from_bits(Bits bits) {
  Real x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

KERNEL Real load(const float *from) { return *from; }
KERNEL Whole load_whole(const int32_t *from) { return *from; }
KERNEL void store(float *to, Real x) { *to = x; }
KERNEL void store_whole(int32_t *to, Whole x) { *to = x; }
KERNEL Real gather(const float *from, Whole index) { return from[index]; }
KERNEL Real load_every_other(const float *from) { return *from; }
KERNEL Real load_each_twice(const float *from) { return *from; }

KERNEL void gather_four(const float *from, Whole index, Real out[4]) {
  for (int item = 0; item < 4; item++) out[item] = from[index + item];
}

KERNEL Real choose(Mask mask, Real yes, Real no) { return mask ? yes : no; }
KERNEL Whole choose_whole(Mask mask, Whole yes, Whole no) { return mask ? yes : no; }
KERNEL Mask mask_not(Mask mask) { return !mask; }
KERNEL uint32_t mask_bits(Mask mask) { return mask != 0; }

// As x86 defines them: a NaN or a tie gives b.
KERNEL Real minimum(Real a, Real b) { return a < b ? a : b; }
KERNEL Real maximum(Real a, Real b) { return a > b ? a : b; }
KERNEL Real square_root(Real x) { return sqrtf(x); }
#ifdef __CUDACC__
KERNEL Real rough_inverse_root(Real x) { return rsqrtf(x); }
#else
KERNEL Real rough_inverse_root(Real x) { return 1.0f / sqrtf(x); }
#endif
