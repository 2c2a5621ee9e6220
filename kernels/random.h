// Counter-based random numbers: a draw depends on a key and a counter, never on who drew before.
#pragma once
#include "elementary.h"

// Wellons's low-bias 32-bit mixer.
KERNEL Bits random_mix(Bits x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

KERNEL Bits bits_of(uint32_t x) { return (Bits)whole((int32_t)x); }

// An independent key for each counter.
KERNEL Bits random_key(Bits key, Bits counter) {
  return random_mix(key + random_mix(counter + 0x9e3779b9u));
}

// The key's draw number `draw`, in [0, 1).
KERNEL Real random_unit(Bits key, uint32_t draw) {
  return to_real((Whole)(random_mix(key + (draw + 1) * 0x9e3779b9u) >> 8)) * (1.0f / 16777216);
}

// In [-1, 1).
KERNEL Real random_signed(Bits key, uint32_t draw) { return 2.0f * random_unit(key, draw) - 1.0f; }
