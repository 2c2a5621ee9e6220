#include "compare/study/ember_trials.h"

#include "base/clock.h"
#include "sim/simple_method.h"
#include "sim/simulation.h"

enum { FRAMES_PER_S = 50 };

#define EMBER_SCENE(layers)                                                                        \
  "fps: 50\n"                                                                                      \
  "camera: {eye: [0, -3.4, 0.9], look_at: [0, 0, 0.78], fov: 30, shutter: 360}\n"                  \
  "air: {resolution: 0.4}\n"                                                                       \
  "layers: {" layers "}\n"

// Only the embers are drawn. Our fire is coarse, so that its lattice is nearer the thesis's in
// size.
const ClipRequest CONTESTANTS[CONTESTANT_COUNT] = {
    {.source = "ember-lattice",
     .text = EMBER_SCENE("main: {method: ember-lattice, shade: {brightness: 12}}")},
    {.source = "ember-tree", .text = EMBER_SCENE("main: {method: ember-tree}")},
    {.source = "ember-cubic", .text = EMBER_SCENE("main: {method: ember-cubic}")},
    {.source = "ember-flow",
     .text = EMBER_SCENE(
         "fire: {method: flame-flow, emitter: {radius: 0.17}, detail: 0.3, visible: no}, "
         "main: {method: ember-flow, births: {mean: 260}, diameter: [0.0002, 0.0007], speed: [0.5, "
         "2], "
         "emitter: {centre: [0, 0, 0.1], radius: 0.12}}")}};

// With room for `population` embers, and none alive.
static bool open_empty(Rig *rig, const Study *study, Pool *pool, Contestant contestant,
                       int population) {
  CompareRequest shared = study_request(study, 240, 360, 1);
  shared.shot.device = DEVICE_CPU;
  if (!rig_open(rig, &CONTESTANTS[contestant], &shared, pool, study->report->error)) return false;
  SimpleSettings *settings = rig->scene->layers[rig->layer].settings;
  if (contestant != FLOW) settings->population = population;
  settings->birth_percent = settings->births_per_s = settings->births_variance = 0;
  settings->warm_up_s = 0;
  return rig_light(rig, study->report->error);
}

static SimpleState *state_of(const Rig *rig) {
  return (SimpleState *)simulation_state(rig->simulation, rig->layer);
}

// One step, in which a pool is filled, or else `count` embers are born.
static void step_bearing(Rig *rig, int count) {
  SimpleState *state = state_of(rig);
  SimpleSettings *settings = rig->scene->layers[rig->layer].settings;
  state->job->birth_chance = 1;
  settings->births_per_s = count / state->base.clock.step_s;
  simulation_step(rig->simulation, rig->layer);
  state->job->birth_chance = 0;
  settings->births_per_s = 0;
}

static void publish_embers(Rig *rig) {
  frame_release(&rig->shot, &rig->frame);
  rig->frame.number = 1;
  rig->scene->layers[rig->layer].method->publish(&state_of(rig)->base, 0,
                                                 &rig->frame.layers[rig->layer]);
}

Footprint ember_footprint(const Study *study, Pool *pool, Contestant contestant, int population) {
  Footprint footprint = {0};
  Rig rig;
  if (open_empty(&rig, study, pool, contestant, population)) {
    step_bearing(&rig, population);
    publish_embers(&rig);
    const MethodState *state = &state_of(&rig)->base;
    footprint = (Footprint){
        .by_rule = {4.0 * state->population.row_count,
                    (double)(state->memory.bytes + (state->air ? state->air->memory.bytes : 0)),
                    (double)rig.scene->layers[rig.layer].method->state_size},
        .allocated = (double)rig.shot.simulating->reserved_bytes};
    device_finish(rig.shot.simulating, study->report->error);
  }
  rig_close(&rig);
  return footprint;
}

// In a pool the dead stay dead, so the search for a survivor goes on from where it last stopped.
static bool any_alive(const Population *population, int *first) {
  const Rows *rows = &population->rows;
  if (population->renews) return rows->count > 0;
  while (*first < rows->count &&
         row_load(rows, ROW_AGE, *first) >= row_load(rows, ROW_LIFE, *first))
    ++*first;
  return *first < rows->count;
}

// Returns the steps from the birth of `count` embers to the death of the last.
static int live_out(Rig *rig, int count, bool draws, Error *error) {
  const MethodState *state = &state_of(rig)->base;
  step_bearing(rig, count);
  int steps = 0, frames = 0;
  for (int first = 0;
       !error->status && device_ok(state->device) && any_alive(&state->population, &first);
       steps++) {
    for (; draws && frames <= steps * state->clock.step_s * FRAMES_PER_S + 1e-6; frames++) {
      publish_embers(rig);
      rig_draw(rig, &rig->frame, error);
    }
    simulation_step(rig->simulation, rig->layer);
  }
  device_finish(state->device, error);
  return steps;
}

StressResult ember_stress(const Study *study, Pool *pool, Contestant contestant, Stress stress,
                          int population) {
  const int together = stress == CONCURRENT ? population : 1;
  StressResult result = {0};
  Rig rig;
  open_empty(&rig, study, pool, contestant, together);
  for (int repeat = 0; repeat < study->repeats && study_ok(study); repeat++) {
    const double start_s = process_cpu_seconds();
    double steps = 0;
    for (int born = 0; born < population && study_ok(study); born += together)
      steps += live_out(&rig, together, study->draws, study->report->error);
    moments_add(&result.milliseconds, 1000 * (process_cpu_seconds() - start_s));
    moments_add(&result.steps, steps);
  }
  rig_close(&rig);
  return result;
}
