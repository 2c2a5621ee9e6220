// Our own exponential, logarithm and sine, so that every device rounds them alike.
// Each is good to a few parts in a million.
#pragma once
#include "lanes.h"

#define TWO_PI 6.28318531f
#define LOG2_E 1.44269504f

KERNEL Real power_of_two(Real x) {
  x = clamp(x, -100, 100);
  const Real exponent = nearest(x), y = (x - exponent) * 0.693147181f;
  const Real series =
      1.0f +
      y * (1.0f + y * (0.5f + y * (1 / 6.0f + y * (1 / 24.0f + y * (1 / 120.0f + y / 720.0f)))));
  return series * from_bits((Bits)(to_whole(exponent) + 127) << 23);
}

KERNEL Real exponential(Real x) { return power_of_two(x * LOG2_E); }

// For x > 0.
KERNEL Real log_two(Real x) {
  // Puts the mantissa between sqrt(1/2) and sqrt(2), where the series is short.
  const Whole exponent = ((Whole)to_bits(x) - 0x3f3504f3) >> 23;
  const Real mantissa = from_bits(to_bits(x) - ((Bits)exponent << 23));
  const Real y = (mantissa - 1.0f) / (mantissa + 1.0f), y2 = y * y;
  return to_real(exponent) +
         2 * LOG2_E * y * (1.0f + y2 * (1 / 3.0f + y2 * (1 / 5.0f + y2 * (1 / 7.0f))));
}

KERNEL Real power(Real x, float exponent) { return power_of_two(log_two(x) * exponent); }

typedef struct {
  Real sine, cosine;
} Phase;

// The angle is in whole turns.
KERNEL Phase phase_of(Real turns) {
  // Series for half the angle, then the double-angle formulas.
  const Real y = (turns - nearest(turns)) * (TWO_PI / 2), y2 = y * y;
  const Real sine = y * (0.9999966f + y2 * (-0.16664824f + y2 * (0.00830629f - y2 * 0.00018363f)));
  const Real cosine =
      0.99999995f +
      y2 * (-0.49999905f + y2 * (0.04166358f + y2 * (-0.00138537f + y2 * 0.00002315f)));
  const Phase phase = {2.0f * sine * cosine, 1.0f - 2.0f * sine * sine};
  return phase;
}
