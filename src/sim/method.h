// A way of making particles. Each lives in one file in methods/, and has one row in method.c.
#pragma once
#include "model/parameter.h"
#include "sim/air.h"
#include "sim/population.h"

// Steps happen at fixed times, whatever the frame rate; a frame falls between two of them.
typedef struct {
  double step_s;
  double warm_up_s; // how long before frame 1 it starts
} Clock;

// The start of every method's state.
typedef struct {
  Device *device;
  const void *settings;
  const AirSettings *weather;
  const Air *air; // NULL unless the method claims some and the scene has some
  uint32_t key;   // for random numbers
  Clock clock;
  int64_t steps_done;
  Population population;
  double origin_m[3]; // what its positions are measured from
  Buffer memory;      // any more that it needs on the device
} MethodState;

typedef struct Method {
  const char *name, *help;
  const Parameter *parameters;
  size_t settings_size;
  KeyValue layer_defaults[16]; // for the keys that it shares with other methods

  // The rest is NULL for particles that are not simulated. Failures go to the device's error.
  size_t state_size;
  // Methods in the shared air say what they need of it, and run on its clock; others set their own.
  // A claim with no cell size takes whatever air the other layers make.
  AirClaim (*claim_air)(const void *settings, const AirSettings *weather);
  void (*start)(MethodState *state);
  void (*step)(MethodState *state);
  // The particles `elapsed_s` after the last step. Must leave the state as it is.
  void (*publish)(MethodState *state, float elapsed_s, Particles *frame);
  // For arrows, if it has air of its own: the velocity at a place, on the CPU. False outside it.
  bool (*air_at)(const MethodState *state, Vector position, Vector *velocity);
} Method;

extern const Method *const METHODS[]; // ends in NULL

static inline bool layer_is_simulated(const Layer *layer) { return layer->method->step != NULL; }

// A key for this step's random numbers.
static inline uint32_t step_key(const MethodState *state) {
  return random_key(state->key, (uint32_t)state->steps_done);
}

static inline void narrow_vector(const double from[3], float to[3]) {
  for (int axis = 0; axis < 3; axis++) to[axis] = (float)from[axis];
}
