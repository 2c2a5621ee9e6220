// Our embers. kernels/methods/ember_flow.h has the maths.
#include "sim/simple_method.h"

typedef struct {
  SimpleSettings simple;
  double diameter_m[2], density_kg_per_m3, life_s[2], speed_m_per_s[2], scatter;
  double birth_k, cooling_s, twinkle_k, turbulence_m_per_s, bounce;
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
static const Parameter PARAMETERS[] = {
    PLACE_PARAMETERS,
    STEP_PARAMETER("120"),
    EMITTER_PARAMETERS("0.22"),
    BIRTH_PARAMETERS("70"),
    {"diameter", PARAMETER_PAIR, FIELD(diameter_m), "[0.0003, 0.0011]", 1e-5, 0.1, "m",
     "The smallest and the largest; evenly spread in the logarithm."},
    {"density", PARAMETER_NUMBER, FIELD(density_kg_per_m3), "200", 1, 20000, "kg/m^3",
     "Of the char."},
    {"life", PARAMETER_PAIR, FIELD(life_s), "[0.6, 2]", 0.01, 600, "s",
     "The shortest and the longest."},
    {"speed", PARAMETER_PAIR, FIELD(speed_m_per_s), "[1, 5]", 0, 300, "m/s",
     "At which they leave the emitter."},
    {"scatter", PARAMETER_NUMBER, FIELD(scatter), "0.3", 0, 100, "",
     "How far their aim strays from straight up, as a slope."},
    {"temperature", PARAMETER_NUMBER, FIELD(birth_k), "1600", 300, 5000, "K",
     "At birth. They cool to the glow that the passing air sustains."},
    {"cooling", PARAMETER_NUMBER, FIELD(cooling_s), "2.5", 0.001, 1000, "s",
     "The time constant of that cooling for an ember of 1 mm; it grows with the diameter."},
    {"twinkle", PARAMETER_NUMBER, FIELD(twinkle_k), "90", 0, 300, "K",
     "How far tumbling swings the temperature seen."},
    {"turbulence", PARAMETER_NUMBER, FIELD(turbulence_m_per_s), "1.5", 0, 100, "m/s",
     "Of eddies too small for the lattice."},
    {"bounce", PARAMETER_NUMBER, FIELD(bounce), "0.35", 0, 1, "",
     "The share of its speed that an ember keeps off the ground."},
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
                     .scatter = (float)settings->scatter,
                     .birth_k = (float)settings->birth_k,
                     .cooling_s_per_m = (float)(1000 * settings->cooling_s),
                     .twinkle_k = (float)settings->twinkle_k,
                     .turbulence_m_per_s = (float)settings->turbulence_m_per_s,
                     .bounce = (float)settings->bounce};
  simple_start(&state->simple, KERNEL_ember_flow, &job->motion, EMBER_ROWS,
               CHANNEL_BIT(CHANNEL_RADIUS) | CHANNEL_BIT(CHANNEL_TEMPERATURE), settings->life_s[1]);
  narrow_vector(centre_m, job->centre_m);
  narrow_pair(settings->life_s, 1 / base->clock.step_s, job->life);
  narrow_pair(settings->speed_m_per_s, 1, job->speed_m_per_s);
  for (int end = 0; end < 2; end++)
    job->diameter_octaves[end] = log_two((float)settings->diameter_m[end]);
}

// Embers ask nothing of the air, so adding them leaves a flame as it was.
static AirClaim claim_air(const void *settings, const AirSettings *weather) {
  (void)settings, (void)weather;
  return (AirClaim){0};
}

static void step(MethodState *base) {
  if (base->air) ((State *)base)->job.air = base->air->field;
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
