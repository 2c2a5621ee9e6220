// Embers on Wiggs's polynomial paths. kernels/methods/ember_cubic.h has the maths.
#include "sim/simple_method.h"

typedef struct {
  SimpleSettings simple;
  double range, offset, start, increment, heights[2], life[2];
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
static const Parameter PARAMETERS[] = {
    WIGGS_PARAMETERS,
    {"range", PARAMETER_NUMBER, FIELD(range), "10", 0.001, 1000, "",
     "Coefficients are drawn within this of 0; that of t^3 is positive."},
    {"offset", PARAMETER_NUMBER, FIELD(offset), "50", 0, 100000, "units",
     "Each path is shifted by up to this along each axis."},
    {"start", PARAMETER_NUMBER, FIELD(start), "-10", -100, -0.1, "",
     "The value of t from which the entry is sought."},
    {"increment", PARAMETER_NUMBER, FIELD(increment), "0.02", 0.001, 1, "",
     "Added to t each step."},
    {"heights", PARAMETER_PAIR, FIELD(heights), "[-170, 200]", -100000, 100000, "units",
     "An ember enters at the first, which is put at the emitter, and dies above the second."},
    {"life", PARAMETER_PAIR, FIELD(life), "[1.4, 2]", 0.01, 10, "",
     "In multiples of the steps from its entry to t = 0."},
    {0}};

typedef struct {
  SimpleState simple;
  EmberCubic job;
} State;

static void start(MethodState *base) {
  State *state = (State *)base;
  const Settings *settings = base->settings;
  EmberCubic *job = &state->job;
  *job = (EmberCubic){.range = (float)settings->range,
                      .offset = (float)settings->offset,
                      .start = (float)settings->start,
                      .increment = (float)settings->increment,
                      .entry = (float)settings->heights[0],
                      .exit = (float)settings->heights[1]};
  narrow_pair(settings->life, 1, job->life);
  wiggs_start(&state->simple, KERNEL_ember_cubic, &job->wiggs, CUBIC_ROWS,
              -0.4 * settings->life[1] * settings->start / settings->increment);
}

const Method EMBER_CUBIC = {
    .name = "ember-cubic",
    .help = "Wiggs's embers on paths that are straight from above and cubic in height.",
    .parameters = PARAMETERS,
    .settings_size = sizeof(Settings),
    .layer_defaults = {EMBER_LOOK},
    .state_size = sizeof(State),
    .start = start,
    .step = simple_step,
    .publish = simple_publish};
