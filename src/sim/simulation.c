#include "sim/simulation.h"

#include "base/memory.h"
#include "sim/method.h"

#include <stdlib.h>

struct Simulation {
  const Scene *scene;
  Device *device;
  Air air;
  SolidSet colliders;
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

static void place_colliders(Simulation *simulation, double time_s, double step_s) {
  solids_pose(&simulation->colliders, simulation->device, simulation->scene, time_s,
              time_s + step_s);
}

Simulation *simulation_create(const Scene *scene, Device *device, Error *error) {
  Simulation *simulation = memory_zeroed(1, sizeof *simulation, error);
  if (!simulation) return NULL;
  simulation->scene = scene;
  simulation->device = device;
  AirClaim claim = {0};
  for (const Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++) {
    if (!layer->method->claim_air) continue;
    const AirClaim own = layer->method->claim_air(scene, layer->settings);
    air_claim_merge(&claim, &own);
  }
  if (claim.cell_m > 0) air_start(&simulation->air, device, scene, &claim);
  solids_start(&simulation->colliders, device, scene, true);

  for (int index = 0; index < scene->layer_count && device_ok(device); index++) {
    const Layer *layer = &scene->layers[index];
    if (!layer_is_simulated(layer)) continue;
    MethodState *state = simulation->states[index] =
        memory_zeroed(1, layer->method->state_size, &device->error);
    if (!state) break;
    *state = (MethodState){.device = device,
                           .settings = layer->settings,
                           .scene = scene,
                           .peers = simulation->states,
                           .colliders = &simulation->colliders,
                           .key = layer_key(scene, index),
                           .population.device = device};
    if (layer->method->claim_air && simulation->air.device) {
      state->air = &simulation->air;
      state->clock = (Clock){simulation->air.step_s, simulation->air.warm_up_s};
    }
    layer->method->start(state);
  }
  place_colliders(simulation, 0, 0);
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
    device_release(simulation->device, &state->tables);
    free(state);
  }
  solids_release(&simulation->colliders, simulation->device);
  air_stop(&simulation->air);
  free(simulation);
}

// How many steps have been taken by a time after frame 1. The last term absorbs rounding when a
// frame falls exactly on a step.
static double steps_by(Clock clock, double time_s) {
  return warm_up_steps(clock) + time_s / clock.step_s + 1e-7;
}

static void step_layer(Simulation *simulation, int index) {
  simulation->scene->layers[index].method->step(simulation->states[index]);
  simulation->states[index]->steps_done++;
}

// Layers in the shared air step together, and the air after them.
void simulation_step(Simulation *simulation, int layer) {
  const MethodState *state = simulation->states[layer];
  // Each step chooses the velocities that lead to the next one.
  const double time_s = method_time_s(state), step_s = state->clock.step_s;
  if (simulation->colliders.moving) place_colliders(simulation, time_s + step_s, step_s);
  if (!state->air) {
    step_layer(simulation, layer);
    return;
  }
  if (simulation->colliders.moving || !state->steps_done)
    air_block(&simulation->air, &simulation->colliders);
  for (int index = 0; index < simulation->scene->layer_count; index++)
    if (simulation->states[index] && simulation->states[index]->air) step_layer(simulation, index);
  air_step(&simulation->air, time_s);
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

// Saving and restoring walk the same list of memory, one way or the other.
static void visit_state(Simulation *simulation, Archive *archive) {
  Air *air = &simulation->air;
  archive_host(archive, &air->progress, sizeof air->progress);
  archive_device(archive, air->memory.data, air->memory.bytes);
  if (air->arrays) air_resume(air);
  for (int index = 0; index < simulation->scene->layer_count; index++) {
    MethodState *state = simulation->states[index];
    if (!state) continue;
    archive_host(archive, &state->steps_done, sizeof state->steps_done);
    archive_device(archive, state->memory.data, state->memory.bytes);
    population_visit(&state->population, archive);
  }
}

bool simulation_save(Simulation *simulation, FILE *stream, Error *error) {
  visit_state(simulation, &(Archive){.device = simulation->device, .stream = stream});
  return device_finish(simulation->device, error);
}

bool simulation_restore(Simulation *simulation, const void *bytes, size_t size, Error *error) {
  visit_state(simulation, &(Archive){.device = simulation->device, .rest = {bytes, size}});
  return device_finish(simulation->device, error);
}

const Air *simulation_air(const Simulation *simulation) {
  return simulation->air.device ? &simulation->air : NULL;
}
