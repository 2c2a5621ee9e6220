// Baekkelund, Laszlo and Starr's flame. kernels/methods/flame_fractal.h has the maths.
#include "sim/simple_method.h"

typedef struct {
  SimpleSettings simple;
  double speed_m_per_s[2], life_s[2], cooling_per_s, rise_m_per_s2, wind_m_per_s2[3];
  double turbulence_m_per_s2, turbulence_m, turbulence_per_s, dimension, lacunarity, cutoff;
  double weight, stretch_s;
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
static const Parameter PARAMETERS[] = {
    PLACE_PARAMETERS,
    STEP_PARAMETER("60"),
    EMITTER_PARAMETERS("0.36"),
    BIRTH_PARAMETERS("60000"),
    {"speed", PARAMETER_PAIR, FIELD(speed_m_per_s), "[0.3, 0.7]", 0, 100, "m/s",
     "Upward, at birth."},
    {"life", PARAMETER_PAIR, FIELD(life_s), "[0.9, 1.2]", 0.01, 600, "s",
     "The shortest and the longest. A particle also dies when it is cold."},
    {"cooling", PARAMETER_NUMBER, FIELD(cooling_per_s), "1.35", 0, 1000, "/s",
     "Heat lost a second, from 1 at birth to 0."},
    {"rise", PARAMETER_NUMBER, FIELD(rise_m_per_s2), "4.5", -1000, 1000, "m/s^2",
     "The upward force at full heat."},
    {"wind", PARAMETER_VECTOR, FIELD(wind_m_per_s2), "[0.8, 0, 0]", -1000, 1000, "m/s^2",
     "The force of the strongest gust on a cold particle."},
    {"turbulence.amplitude", PARAMETER_NUMBER, FIELD(turbulence_m_per_s2), "11", 0, 1000, "m/s^2",
     "Times the fractal's gradient, on a cold particle."},
    {"turbulence.scale", PARAMETER_NUMBER, FIELD(turbulence_m), "0.16", 0.001, 1000, "m",
     "The size of the largest eddies."},
    {"turbulence.rate", PARAMETER_NUMBER, FIELD(turbulence_per_s), "3.5", 0, 100, "/s",
     "How many of those scroll past a second."},
    {"fractal.dimension", PARAMETER_NUMBER, FIELD(dimension), "1.1", 0, 4, "",
     "Musgrave's H: more is smoother."},
    {"fractal.lacunarity", PARAMETER_NUMBER, FIELD(lacunarity), "2.1", 1, 4, "",
     "How much finer each octave is."},
    {"fractal.cutoff", PARAMETER_NUMBER, FIELD(cutoff), "3", 1, 8, "",
     "The number of octaves; it may have a fraction."},
    {"size", PARAMETER_NUMBER, FIELD(simple.size_m), "0.045", 1e-5, 100, "m",
     "A sphere's radius at full heat; half this when cold."},
    {"weight", PARAMETER_NUMBER, FIELD(weight), "1", 0, 1e6, "",
     "A sphere's density at full heat."},
    {"stretch", PARAMETER_NUMBER, FIELD(stretch_s), "0", 0, 10, "s",
     "Stretches each sphere along its velocity by this much travel. The paper has none."},
    {"temperature", PARAMETER_PAIR, FIELD(simple.temperature_k), "[800, 1900]", 0, 10000, "K",
     "Cold and at full heat."},
    {0}};

typedef struct {
  SimpleState simple;
  FlameFractal job;
} State;

static void start(MethodState *base) {
  State *state = (State *)base;
  const Settings *settings = base->settings;
  FlameFractal *job = &state->job;
  *job = (FlameFractal){
      .fractal = {(float)settings->dimension, (float)settings->lacunarity, (float)settings->cutoff},
      .cooling_per_s = (float)settings->cooling_per_s,
      .rise_m_per_s2 = (float)settings->rise_m_per_s2,
      .turbulence_m_per_s2 = (float)settings->turbulence_m_per_s2,
      .turbulence_per_m = (float)(1 / settings->turbulence_m),
      .turbulence_per_s = (float)settings->turbulence_per_s,
      .radius_m = (float)settings->simple.size_m,
      .weight = (float)settings->weight,
      .stretch_s = (float)settings->stretch_s};
  narrow_vector(settings->wind_m_per_s2, job->gust_m_per_s2);
  narrow_pair(settings->speed_m_per_s, 1, job->speed_m_per_s);
  narrow_pair(settings->life_s, settings->simple.steps_per_s, job->life);
  narrow_pair(settings->simple.temperature_k, 1, job->kelvin);
  const uint32_t form = settings->stretch_s > 0 ? SHAPE_CHANNELS : CHANNEL_BIT(CHANNEL_RADIUS);
  simple_start(&state->simple, KERNEL_flame_fractal, &job->motion, FIRST_OWN_ROW,
               form | CHANNEL_BIT(CHANNEL_TEMPERATURE), settings->life_s[1]);
}

const Method FLAME_FRACTAL = {
    .name = "flame-fractal",
    .help = "Baekkelund, Laszlo and Starr's density spheres, moved by rise, gusting wind and "
            "fractal turbulence.",
    .parameters = PARAMETERS,
    .settings_size = sizeof(Settings),
    .layer_defaults = {{"emitter.spread", "gaussian"},
                       {"shade.extinction", "0.075"},
                       {"shade.ramp", "[[900, 0, 0, 0], [1100, 20, 1.5, 0], [1350, 30, 5, 0.1], "
                                      "[1650, 10, 2.4, 0.1], [1900, 0.3, 0.04, 0]]"}},
    .state_size = sizeof(State),
    .start = start,
    .step = simple_step,
    .publish = simple_publish};
