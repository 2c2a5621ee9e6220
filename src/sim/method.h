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
typedef struct MethodState {
  Device *device;
  const Scene *scene;
  const void *settings;
  struct MethodState *const *peers; // every layer's; NULL if it is not simulated
  const SolidSet *colliders;        // as they are during this step
  const Air *air;                   // NULL unless the method claims some and the scene has some
  uint32_t key;                     // for random numbers
  Clock clock;
  int64_t steps_done;
  Population population;
  double origin_m[3];    // what its positions are measured from
  Buffer memory, tables; // any more that it needs on the device; the second never changes
} MethodState;

typedef struct Method {
  const char *name, *help;
  const Parameter *parameters;
  size_t settings_size;
  KeyValue layer_defaults[16]; // for the keys that it shares with other methods

  // Both may be NULL. The first says what is wrong with settings that are each in range, or NULL.
  // The second fills in the `auto` shading that follows from them.
  const char *(*check)(const Scene *scene, const void *settings);
  void (*settle)(const Scene *scene, Layer *layer);

  // The rest is NULL for particles that are not simulated. Failures go to the device's error.
  size_t state_size;
  // Methods in the shared air say what they need of it, and run on its clock; others set their own.
  // A claim with no cell size takes whatever air the other layers make.
  AirClaim (*claim_air)(const Scene *scene, const void *settings);
  void (*start)(MethodState *state);
  void (*step)(MethodState *state);
  // The particles `elapsed_s` after the last step. Must leave the state as it is.
  void (*publish)(MethodState *state, float elapsed_s, Particles *frame);
  // For arrows, if it has air of its own: the velocity at a place, on the CPU. False outside it.
  bool (*air_at)(const MethodState *state, Vector position, Vector *velocity);
} Method;

extern const Method *const METHODS[]; // ends in NULL

static inline bool layer_is_simulated(const Layer *layer) { return layer->method->step != NULL; }

// Fills in the `auto` shading of the simulated layers, once the scene's objects have their meshes.
void methods_settle(Scene *scene);
// The first layer whose emitter is this object, or -1.
int object_burner(const Scene *scene, const Object *object);
// The air that a layer moves in, on the CPU. False if there is none at that place.
bool method_air_velocity(const Method *method, const MethodState *state, const double world_m[3],
                         Vector *velocity);

static inline double warm_up_steps(Clock clock) { return ceil(clock.warm_up_s / clock.step_s); }

// The time of its last step, on the fire's clock.
static inline double method_time_s(const MethodState *state) {
  return ((double)state->steps_done - warm_up_steps(state->clock)) * state->clock.step_s;
}

// A key for this step's random numbers.
static inline uint32_t step_key(const MethodState *state) {
  return random_key(state->key, (uint32_t)state->steps_done);
}

static inline void narrow_vector(const double from[3], float to[3]) {
  for (int axis = 0; axis < 3; axis++) to[axis] = (float)from[axis];
}
