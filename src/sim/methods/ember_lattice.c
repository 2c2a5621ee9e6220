// Embers in Wiggs's lattice. kernels/methods/ember_lattice.h has the maths.
#include "base/memory.h"
#include "sim/simple_method.h"

#include <stdlib.h>

static int node_count(const BgkLattice *lattice) {
  return lattice->nodes[0] * lattice->nodes[1] * lattice->nodes[2];
}

static void fill_with_still_air(MethodState *base, BgkLattice *lattice, float density) {
  const size_t stride = lattice->stride = round_up((size_t)node_count(lattice), WIDEST_LANES),
               amounts = DIRECTIONS * stride;
  lattice->populations =
      device_reserve(base->device, &base->memory, (2 * amounts + 3 * stride + 1) * sizeof(float));
  float moments[MOMENT_COUNT];
  equilibrium(density, density, (float[3]){0}, moments);
  float *still = memory_zeroed(amounts, sizeof(float), &base->device->error);
  if (still && lattice->populations) {
    lattice->collided = lattice->populations + amounts;
    lattice->velocity = lattice->collided + amounts;
    lattice->unstable = (int32_t *)(lattice->velocity + 3 * stride);
    for (size_t at = 0; at < amounts; at++) still[at] = population(moments, (int)(at / stride));
    device_copy(base->device, lattice->populations, still, amounts * sizeof(float));
  }
  free(still);
}

static void step_lattice(Device *device, const BgkLattice *lattice) {
  run_bgk_collide(device, lattice, node_count(lattice));
  run_bgk_stream(device, lattice, node_count(lattice));
  int32_t unstable = 0;
  device_copy(device, &unstable, lattice->unstable, sizeof unstable);
  if (unstable)
    error_set(&device->error, STATUS_FAILED,
              "the embers' lattice went unstable. Raise its viscosity, or lower inlet.density or "
              "inlet.speed");
}

typedef struct {
  SimpleSettings simple;
  double nodes[3], spacing[3], viscosity, density, inlet_density, inlet_speed, life[2];
  int boundaries, settling_steps;
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
static const Parameter PARAMETERS[] = {
    WIGGS_PARAMETERS,
    {"nodes", PARAMETER_VECTOR, FIELD(nodes), "[11, 11, 21]", 3, 256, "", "Along x, y and z."},
    {"spacing", PARAMETER_VECTOR, FIELD(spacing), "[10, 10, 16]", 0.001, 10000, "units",
     "Between nodes."},
    {"viscosity", PARAMETER_NUMBER, FIELD(viscosity), "0.00001511", 1e-7, 10, "",
     "Air's, in SI units, which the thesis takes as lattice units."},
    {"density", PARAMETER_NUMBER, FIELD(density), "1.205", 0.01, 100, "",
     "Of the still air at the start."},
    {"inlet.density", PARAMETER_NUMBER, FIELD(inlet_density), "2", 0.01, 100, "",
     "At the inlets on the floor."},
    {"inlet.speed", PARAMETER_NUMBER, FIELD(inlet_speed), "0.1", 0, 1, "",
     "Upward, in nodes a step."},
    {"boundaries", PARAMETER_CHOICE, FIELD(boundaries), "listing", 0, 0, "listing|text",
     "`listing`: sides wrap round and the floor mirrors. `text`: sides bounce back and the floor "
     "wraps to the top. The top is open in both."},
    {"settling", PARAMETER_INTEGER, FIELD(settling_steps), "5", 0, 100000, "steps",
     "Of the lattice before the first ember."},
    {"life", PARAMETER_PAIR, FIELD(life), "[200, 399]", 1, 100000, "steps",
     "The shortest and the longest. An ember also dies on leaving the lattice."},
    {0}};

typedef struct {
  SimpleState simple;
  EmberLattice job;
} State;

static void start(MethodState *base) {
  State *state = (State *)base;
  const Settings *settings = base->settings;
  EmberLattice *job = &state->job;
  wiggs_start(&state->simple, KERNEL_ember_lattice, &job->wiggs, FIRST_OWN_ROW,
              fmin(settings->life[1], 400));
  narrow_pair(settings->life, 1, job->life);
  BgkLattice *lattice = &job->lattice;
  *lattice = (BgkLattice){.relaxation_time = (float)(3 * settings->viscosity + 0.5),
                          .inlet_density = (float)settings->inlet_density,
                          .inlet_speed = (float)settings->inlet_speed,
                          .as_in_text = settings->boundaries == 1};
  for (int axis = 0; axis < 3; axis++) {
    lattice->nodes[axis] = (int)settings->nodes[axis];
    job->spacing_m[axis] = (float)(settings->spacing[axis] * settings->simple.unit_m);
  }
  fill_with_still_air(base, lattice, (float)settings->density);
  for (int count = 0; count < settings->settling_steps; count++)
    step_lattice(base->device, lattice);
}

static void step(MethodState *base) {
  step_lattice(base->device, &((State *)base)->job.lattice);
  simple_step(base);
}

static bool air_at(const MethodState *base, Vector position, Vector *velocity) {
  Mask inside = true;
  *velocity = lattice_velocity(&((const State *)base)->job, position, &inside);
  return inside;
}

const Method EMBER_LATTICE = {
    .name = "ember-lattice",
    .help = "Wiggs's massless embers in a small lattice Boltzmann box of their own.",
    .parameters = PARAMETERS,
    .settings_size = sizeof(Settings),
    .layer_defaults = {EMBER_LOOK},
    .state_size = sizeof(State),
    .start = start,
    .step = step,
    .air_at = air_at,
    .publish = simple_publish};
