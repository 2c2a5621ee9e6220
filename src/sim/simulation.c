#include "sim/simulation.h"

#include "base/memory.h"
#include "sim/method.h"

#include <stdlib.h>

struct Simulation {
  const Scene *scene;
  Device *device;
  Air air;
  MethodState *states[MAX_LAYERS];
};

// From the method and how many like it came before, so that renaming a layer, or adding one of
// another kind, leaves its fire as it was.
static uint32_t layer_key(const Scene *scene, int index) {
  const Method *method = scene->layers[index].method;
  uint32_t key = (uint32_t)scene->seed;
  for (const char *letter = method->name; *letter; letter++)
    key = random_key(key, (uint32_t)*letter);
  for (int earlier = 0; earlier < index; earlier++)
    if (scene->layers[earlier].method == method) key = random_key(key, 0);
  return key;
}

Simulation *simulation_create(const Scene *scene, Device *device, Error *error) {
  Simulation *simulation = memory_zeroed(1, sizeof *simulation, error);
  if (!simulation) return NULL;
  simulation->scene = scene;
  simulation->device = device;
  AirClaim claim = {0};
  for (const Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++) {
    if (!layer->method->claim_air) continue;
    const AirClaim own = layer->method->claim_air(layer->settings, &scene->air);
    air_claim_merge(&claim, &own);
  }
  if (claim.cell_m > 0) air_start(&simulation->air, device, &scene->air, &claim);

  for (int index = 0; index < scene->layer_count && device_ok(device); index++) {
    const Layer *layer = &scene->layers[index];
    if (!layer_is_simulated(layer)) continue;
    MethodState *state = simulation->states[index] =
        memory_zeroed(1, layer->method->state_size, &device->error);
    if (!state) break;
    *state = (MethodState){.device = device,
                           .settings = layer->settings,
                           .weather = &scene->air,
                           .key = layer_key(scene, index),
                           .population.device = device};
    if (layer->method->claim_air && simulation->air.device) {
      state->air = &simulation->air;
      state->clock = (Clock){simulation->air.step_s, simulation->air.warm_up_s};
    }
    layer->method->start(state);
  }
  if (device_finish(device, error)) return simulation;
  simulation_destroy(simulation);
  return NULL;
}

void simulation_destroy(Simulation *simulation) {
  if (!simulation) return;
  for (int index = 0; index < simulation->scene->layer_count; index++) {
    MethodState *state = simulation->states[index];
    if (!state) continue;
    population_release(&state->population);
    device_release(simulation->device, &state->memory);
    free(state);
  }
  air_stop(&simulation->air);
  free(simulation);
}

// How many steps have been taken by a time after frame 1. The last term absorbs rounding when a
// frame falls exactly on a step.
static double steps_by(Clock clock, double time_s) {
  return ceil(clock.warm_up_s / clock.step_s) + time_s / clock.step_s + 1e-7;
}

static void step_layer(Simulation *simulation, int index) {
  simulation->scene->layers[index].method->step(simulation->states[index]);
  simulation->states[index]->steps_done++;
}

// Layers in the shared air step together, and the air after them.
void simulation_step(Simulation *simulation, int layer) {
  if (!simulation->states[layer]->air) {
    step_layer(simulation, layer);
    return;
  }
  for (int index = 0; index < simulation->scene->layer_count; index++)
    if (simulation->states[index] && simulation->states[index]->air) step_layer(simulation, index);
  air_step(&simulation->air);
}

float simulation_reach(Simulation *simulation, int layer, double time_s) {
  const MethodState *state = simulation->states[layer];
  const double steps = steps_by(state->clock, time_s);
  while (state->steps_done < (int64_t)steps && device_ok(simulation->device))
    simulation_step(simulation, layer);
  return (float)((steps - floor(steps)) * state->clock.step_s);
}

const MethodState *simulation_state(const Simulation *simulation, int layer) {
  return simulation->states[layer];
}

bool simulation_frame(Simulation *simulation, int frame, Particles *layers, Error *error) {
  const Scene *scene = simulation->scene;
  for (int index = 0; index < scene->layer_count; index++) {
    if (!simulation->states[index]) continue;
    const float elapsed_s = simulation_reach(simulation, index, scene_time_s(scene, frame));
    scene->layers[index].method->publish(simulation->states[index], elapsed_s, &layers[index]);
  }
  return device_finish(simulation->device, error);
}
