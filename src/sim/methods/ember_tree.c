// Embers on Wiggs's fractal tree. kernels/methods/ember_tree.h has the maths.
#include "sim/simple_method.h"

typedef struct {
  SimpleSettings simple;
  int first_branch, shortening, base;
  double turn_degrees, straight_chance, life[2];
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
static const Parameter PARAMETERS[] = {
    WIGGS_PARAMETERS,
    {"branch", PARAMETER_INTEGER, FIELD(first_branch), "28", 1, 10000, "steps",
     "The length of the first branch. An ember moves one unit a step."},
    {"shortening", PARAMETER_INTEGER, FIELD(shortening), "1", 0, 10000, "steps",
     "Taken from each next branch. The ember dies at the leaf."},
    {"turn", PARAMETER_NUMBER, FIELD(turn_degrees), "10", 0, 180, "degrees",
     "Of the three side branches, which are 120 degrees apart."},
    {"straight", PARAMETER_NUMBER, FIELD(straight_chance), "0.14285714", 0, 1, "",
     "The chance of going straight on, 1/7. The side branches share the rest."},
    {"base", PARAMETER_INTEGER, FIELD(base), "100", 1, 100000, "units",
     "The side of the square that embers start in."},
    {"life", PARAMETER_PAIR, FIELD(life), "[100, 399]", 1, 100000, "steps",
     "The shortest and the longest."},
    {0}};

typedef struct {
  SimpleState simple;
  EmberTree job;
} State;

static void start(MethodState *base) {
  State *state = (State *)base;
  const Settings *settings = base->settings;
  EmberTree *job = &state->job;
  const Phase turn = phase_of((float)(settings->turn_degrees / 360));
  *job = (EmberTree){.first_branch = (float)settings->first_branch,
                     .shortening = (float)settings->shortening,
                     .turn_sine = turn.sine,
                     .turn_cosine = turn.cosine,
                     .straight_chance = (float)settings->straight_chance,
                     .base = (float)settings->base};
  narrow_pair(settings->life, 1, job->life);
  wiggs_start(&state->simple, KERNEL_ember_tree, &job->wiggs, TREE_ROWS, settings->life[1]);
}

const Method EMBER_TREE = {.name = "ember-tree",
                           .help = "Wiggs's embers on a three-dimensional fractal tree.",
                           .parameters = PARAMETERS,
                           .settings_size = sizeof(Settings),
                           .layer_defaults = {EMBER_LOOK},
                           .state_size = sizeof(State),
                           .start = start,
                           .step = simple_step,
                           .publish = simple_publish};
