// Lyes and Hawick's flame. kernels/methods/flame_ballistic.h has the maths.
#include "sim/simple_method.h"

typedef struct {
  SimpleSettings simple;
  double speed_m_per_s[2], life_s[2], deviation_m_per_s2, inward_per_s2, wind_m_per_s2[3], wind_hz;
  double start_green[2], start_blue[2], end_green[2], end_blue[2];
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
static const Parameter PARAMETERS[] = {
    PLACE_PARAMETERS,
    STEP_PARAMETER("60"),
    EMITTER_PARAMETERS("0.3"),
    POOL_PARAMETER("16384"),
    {"speed", PARAMETER_PAIR, FIELD(speed_m_per_s), "[0.6, 1.3]", 0, 100, "m/s", "Upward."},
    {"life", PARAMETER_PAIR, FIELD(life_s), "[0.5, 1.2]", 0.01, 600, "s",
     "The shortest and the longest."},
    {"deviation", PARAMETER_NUMBER, FIELD(deviation_m_per_s2), "0.12", 0, 1000, "m/s^2",
     "The largest random sideways acceleration."},
    {"inward", PARAMETER_NUMBER, FIELD(inward_per_s2), "2.2", 0, 1000, "/s^2",
     "Sideways acceleration toward the axis, per metre from it at birth."},
    {"wind.force", PARAMETER_VECTOR, FIELD(wind_m_per_s2), "[0.7, 0, 0]", -1000, 1000, "m/s^2",
     "The peak of the sine wave; only x and y count."},
    {"wind.frequency", PARAMETER_NUMBER, FIELD(wind_hz), "0.7", 0, 100, "Hz", "Of the sine wave."},
    {"start.green", PARAMETER_PAIR, FIELD(start_green), "[0.5, 0.8]", 0, 1, "",
     "At birth in the centre, falling to 0 at the rim. Red is always 1."},
    {"start.blue", PARAMETER_PAIR, FIELD(start_blue), "[0, 0.5]", 0, 1, "", "Likewise."},
    {"end.green", PARAMETER_PAIR, FIELD(end_green), "[0, 0.4]", 0, 1, "", "At death."},
    {"end.blue", PARAMETER_PAIR, FIELD(end_blue), "[0, 0.1]", 0, 1, "", "At death."},
    {"size", PARAMETER_NUMBER, AUTOMATIC | FIELD(simple.size_m), "auto", 1e-5, 100, "m",
     "A particle's radius. `auto` keeps their total area the same at any population."},
    {0}};

typedef struct {
  SimpleState simple;
  FlameBallistic job;
} State;

static void start(MethodState *base) {
  State *state = (State *)base;
  const Settings *settings = base->settings;
  FlameBallistic *job = &state->job;
  const SimpleSettings *simple = &settings->simple;
  *job = (FlameBallistic){.deviation_m_per_s2 = (float)settings->deviation_m_per_s2,
                          .inward_per_s2 = (float)settings->inward_per_s2,
                          .radius_m = (float)(isnan(simple->size_m)
                                                  ? 3.4 / sqrt(fmax(simple->population, 1024))
                                                  : simple->size_m)};
  narrow_pair(settings->speed_m_per_s, 1, job->speed_m_per_s);
  narrow_pair(settings->life_s, simple->steps_per_s, job->life);
  narrow_pair(settings->start_green, 1, job->start_green);
  narrow_pair(settings->start_blue, 1, job->start_blue);
  narrow_pair(settings->end_green, 1, job->end_green);
  narrow_pair(settings->end_blue, 1, job->end_blue);
  // The pool is born all at once, and takes a few lives to fall out of step.
  simple_start(&state->simple, KERNEL_flame_ballistic, &job->motion, BALLISTIC_ROWS,
               CHANNEL_BIT(CHANNEL_RADIUS) | COLOUR_CHANNELS, 4 * settings->life_s[1]);
}

static void step(MethodState *base) {
  const Settings *settings = base->settings;
  const float wave =
      phase_of((float)fmod((double)base->steps_done * base->clock.step_s * settings->wind_hz, 1))
          .sine;
  narrow_pair(settings->wind_m_per_s2, wave, ((State *)base)->job.wind_m_per_s2);
  simple_step(base);
}

const Method FLAME_BALLISTIC = {.name = "flame-ballistic",
                                .help = "Lyes and Hawick's fixed pool of coloured particles, "
                                        "reborn on a disc and swayed by a sine wind.",
                                .parameters = PARAMETERS,
                                .settings_size = sizeof(Settings),
                                .layer_defaults = {{"draw", "sprites"},
                                                   {"shade.model", "colour"},
                                                   {"shade.extinction", "3"},
                                                   {"emitter.spread", "radial"}},
                                .state_size = sizeof(State),
                                .start = start,
                                .step = step,
                                .publish = simple_publish};
