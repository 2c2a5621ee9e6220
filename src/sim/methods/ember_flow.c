// Our embers. kernels/methods/ember_flow.h has the maths.
#include "sim/simple_method.h"

typedef struct {
  SimpleSettings simple;
  double diameter_m[2], density_kg_per_m3, life_s[2], speed_m_per_s[2], scatter;
  double birth_k, cooling_s, twinkle_k, turbulence_m_per_s, bounce, kindling, direction[3];
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
#define KEYED(name) KEYABLE | FIELD(name) // NOLINT(bugprone-macro-parentheses): it is two arguments
static const Parameter PARAMETERS[] = {
    PLACE_PARAMETERS,
    STEP_PARAMETER("120"),
    EMITTER_PARAMETERS("0.22"),
    {"emitter.direction", PARAMETER_VECTOR, KEYED(direction), "[0, 0, 1]", -1e6, 1e6, "",
     "The way that it faces."},
    BIRTH_PARAMETERS("70"),
    {"diameter", PARAMETER_PAIR, FIELD(diameter_m), "[0.0003, 0.0011]", 1e-5, 0.1, "m",
     "The smallest and the largest; evenly spread in the logarithm."},
    {"density", PARAMETER_NUMBER, FIELD(density_kg_per_m3), "200", 1, 20000, "kg/m^3",
     "Of the char."},
    {"life", PARAMETER_PAIR, KEYED(life_s), "[0.6, 2]", 0.01, 600, "s",
     "The shortest and the longest."},
    {"speed", PARAMETER_PAIR, KEYED(speed_m_per_s), "[1, 5]", 0, 300, "m/s",
     "At which they leave the emitter."},
    {"scatter", PARAMETER_NUMBER, KEYED(scatter), "0.3", 0, 100, "",
     "How far their aim strays from that direction, as a slope."},
    {"temperature", PARAMETER_NUMBER, KEYED(birth_k), "1600", 300, 5000, "K",
     "At birth. They cool to the glow that the passing air sustains."},
    {"cooling", PARAMETER_NUMBER, FIELD(cooling_s), "2.5", 0.001, 1000, "s",
     "The time constant of that cooling for an ember of 1 mm; it grows with the diameter."},
    {"twinkle", PARAMETER_NUMBER, FIELD(twinkle_k), "90", 0, 300, "K",
     "How far tumbling swings the temperature seen."},
    {"turbulence", PARAMETER_NUMBER, KEYED(turbulence_m_per_s), "1.5", 0, 100, "m/s",
     "Of eddies too small for the lattice."},
    {"bounce", PARAMETER_NUMBER, FIELD(bounce), "0.35", 0, 1, "",
     "The share of its speed that an ember keeps off the ground or an object."},
    {"kindling", PARAMETER_NUMBER, FIELD(kindling), "0.3", 0, 1, "",
     "The share of embers that can light the fuel of a spreading fire, if they land on it hot."},
    {0}};

typedef struct {
  SimpleState simple;
  EmberFlow job;
} State;

static void start(MethodState *base) {
  State *state = (State *)base;
  const Settings *settings = base->settings;
  EmberFlow *job = &state->job;
  const double *centre_m = settings->simple.centre_m;
  *job = (EmberFlow){.ground_m = centre_m[2] < 0 ? -FAR_AWAY : (float)-centre_m[2],
                     .density_kg_per_m3 = (float)settings->density_kg_per_m3,
                     .cooling_s_per_m = (float)(1000 * settings->cooling_s),
                     .twinkle_k = (float)settings->twinkle_k,
                     .bounce = (float)settings->bounce,
                     .kindling = (float)settings->kindling};
  simple_start(&state->simple, KERNEL_ember_flow, &job->motion, EMBER_ROWS,
               CHANNEL_BIT(CHANNEL_RADIUS) | CHANNEL_BIT(CHANNEL_TEMPERATURE), settings->life_s[1]);
  state->simple.leaves_trail = true;
  narrow_vector(centre_m, job->centre_m);
  for (int end = 0; end < 2; end++)
    job->diameter_octaves[end] = log_two((float)settings->diameter_m[end]);
}

// Embers ask nothing of the air, so adding them leaves a flame as it was.
static AirClaim claim_air(const Scene *scene, const void *settings) {
  (void)scene, (void)settings;
  return (AirClaim){0};
}

static Pose emitter_pose(const MethodState *base, Settings now) {
  for (int axis = 0; axis < 3; axis++) now.simple.centre_m[axis] -= base->origin_m[axis];
  return aimed_pose(now.simple.centre_m, now.direction);
}

static void step(MethodState *base) {
  EmberFlow *job = &((State *)base)->job;
  const double step_s = base->clock.step_s, time_s = method_time_s(base) + step_s;
  const Settings now = POSED(Settings, base->scene->tracks, base->settings, time_s);
  if (base->air) job->air = base->air->field;
  job->solids = base->colliders->solids;
  job->pose = emitter_pose(base, now);
  job->later =
      emitter_pose(base, POSED(Settings, base->scene->tracks, base->settings, time_s + step_s));
  job->scatter = (float)now.scatter;
  job->birth_k = (float)now.birth_k;
  job->turbulence_m_per_s = (float)now.turbulence_m_per_s;
  narrow_pair(now.life_s, 1 / step_s, job->life);
  narrow_pair(now.speed_m_per_s, 1, job->speed_m_per_s);
  simple_step(base);
}

const Method EMBER_FLOW = {
    .name = "ember-flow",
    .help = "Embers with size, mass and drag. Beside a `flame-flow` layer they ride its air and "
            "keep its clock, and `steps` and `warm_up` do nothing; alone they feel only the wind.",
    .parameters = PARAMETERS,
    .settings_size = sizeof(Settings),
    .layer_defaults = {EMBER_LOOK, {"emitter.centre", "[0, 0, 0.15]"}, {"shade.brightness", "220"}},
    .state_size = sizeof(State),
    .start = start,
    .claim_air = claim_air,
    .step = step,
    .publish = simple_publish};
