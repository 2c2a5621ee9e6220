// The host's side of kernels/motion.h: the clock, the emitter and the births that the simple
// particle methods share. Each method's settings and state start with the structs here.
#pragma once
#include "sim/method.h"

typedef struct {
  double centre_m[3], steps_per_s, warm_up_s;
  int shape, spread;
  double radius_m;
  double births_per_s, births_variance, births_change_per_s2, screen_area; // Reeves's births, or
  int population;                                                          // a fixed pool
  double birth_percent;
  double unit_m, size_m, temperature_k[2];
} SimpleSettings;

// clang-format off
#define SIMPLE(name) SIMULATED, offsetof(SimpleSettings, name)
#define PLACE_PARAMETERS \
  {"emitter.centre", PARAMETER_VECTOR, KEYABLE | SIMPLE(centre_m), "[0, 0, 0]", -1e5, 1e5, "m", \
   "Where the emitter stands."}, \
  {"warm_up", PARAMETER_NUMBER, AUTOMATIC | SIMPLE(warm_up_s), "auto", 0, 600, "s", \
   "How long before frame 1 it starts. `auto` is long enough to be steady."}
#define STEP_PARAMETER(rate) \
  {"steps", PARAMETER_NUMBER, SIMPLE(steps_per_s), rate, 1, 1000, "/s", \
   "The method's own steps a second, whatever the frame rate."}
#define EMITTER_PARAMETERS(radius) \
  {"emitter.shape", PARAMETER_CHOICE, SIMPLE(shape), "disc", 0, 0, "disc|square|sphere", \
   "The first two lie flat."}, \
  {"emitter.spread", PARAMETER_CHOICE, SIMPLE(spread), "even", 0, 0, "even|radial|gaussian", \
   "`radial` is even in distance from the centre; `gaussian` has three sigmas to the radius."}, \
  {"emitter.radius", PARAMETER_NUMBER, KEYABLE | SIMPLE(radius_m), radius, 0, 1000, "m", \
   "Or half a square's side."}
#define BIRTH_PARAMETERS(mean) \
  {"births.mean", PARAMETER_NUMBER, KEYABLE | SIMPLE(births_per_s), mean, 0, 1e7, "/s", \
   "Particles born a second."}, \
  {"births.variance", PARAMETER_NUMBER, SIMPLE(births_variance), "0.2", 0, 1, "", \
   "Each step's count is off by up to this share of the mean, either way (Reeves)."}, \
  {"births.change", PARAMETER_NUMBER, SIMPLE(births_change_per_s2), "0", -1e7, 1e7, "/s^2", \
   "Added to the mean each second from frame 1."}
#define POOL_PARAMETER(count) \
  {"population", PARAMETER_INTEGER, SIMPLE(population), count, 0, MAX_POPULATION, "", \
   "The most particles alive at once."}
#define WIGGS_PARAMETERS \
  PLACE_PARAMETERS, STEP_PARAMETER("50"), POOL_PARAMETER("400"), \
  {"birth_percent", PARAMETER_NUMBER, SIMPLE(birth_percent), "2", 0, 100, "%", \
   "The chance, each step, that each empty place gets a new ember."}, \
  {"unit", PARAMETER_NUMBER, SIMPLE(unit_m), "0.004", 1e-6, 100, "m", \
   "One unit of the thesis's viewport, which is about 400 tall."}, \
  {"size", PARAMETER_NUMBER, SIMPLE(size_m), "0.0013", 1e-6, 100, "m", "An ember's radius."}, \
  {"temperature", PARAMETER_PAIR, SIMPLE(temperature_k), "[1100, 1550]", 300, 10000, "K", \
   "At death and at birth."}
#define EMBER_LOOK {"draw", "streaks"}, {"shade.model", "ember"}, {"shade.extinction", "1000"}, \
  {"shade.reference", "1500"}, {"shade.contrast", "0.3"}
// clang-format on

typedef struct {
  MethodState base;
  MotionJob *job; // the start of the method's own job
  KernelId kernel;
  uint32_t channels; // beyond MOTION_CHANNELS
  bool leaves_trail; // else its particles go along with a moving emitter
} SimpleState;

// For a method's start(), once `base` is filled. `steady_s` is the automatic warm-up.
void simple_start(SimpleState *state, KernelId kernel, MotionJob *job, int row_count,
                  uint32_t channels, double steady_s);
void wiggs_start(SimpleState *state, KernelId kernel, WiggsJob *job, int row_count,
                 double longest_life);
void simple_step(MethodState *state);
void simple_publish(MethodState *state, float elapsed_s, Particles *frame);

static inline void narrow_pair(const double from[2], double factor, float to[2]) {
  to[0] = (float)(from[0] * factor);
  to[1] = (float)(from[1] * factor);
}
