// Hou, Wang and Liu's smoke. kernels/methods/smoke_cooling.h has the maths.
#include "sim/simple_method.h"

typedef struct {
  SimpleSettings simple;
  double ambient_k, cooling_per_s, lift_n_per_k, mass_kg, speed_m_per_s[2], scatter_m_per_s;
  double wind_time_s, life_s[2], size_m[2];
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
static const Parameter PARAMETERS[] = {
    PLACE_PARAMETERS,
    STEP_PARAMETER("30"),
    EMITTER_PARAMETERS("0.6"),
    BIRTH_PARAMETERS("24"),
    {"temperature", PARAMETER_PAIR, FIELD(simple.temperature_k), "[500, 650]", 1, 5000, "K",
     "The coolest and the hottest at birth."},
    {"ambient", PARAMETER_NUMBER, FIELD(ambient_k), "293", 1, 5000, "K", "Of the air."},
    {"cooling", PARAMETER_NUMBER, FIELD(cooling_per_s), "0.28", 0, 1000, "/s", "The paper's c."},
    {"lift", PARAMETER_NUMBER, FIELD(lift_n_per_k), "0.002", 0, 1000, "N/K", "The paper's H."},
    {"mass", PARAMETER_NUMBER, FIELD(mass_kg), "1", 1e-6, 1e6, "kg", "The paper's M."},
    {"speed", PARAMETER_PAIR, FIELD(speed_m_per_s), "[0.6, 1.2]", 0, 100, "m/s",
     "Upward, at birth."},
    {"scatter", PARAMETER_NUMBER, FIELD(scatter_m_per_s), "0.38", 0, 100, "m/s",
     "The standard deviation of each puff's own sideways drift."},
    {"wind_time", PARAMETER_NUMBER, FIELD(wind_time_s), "1.5", 0.001, 1000, "s",
     "How long a puff takes to reach the wind's speed."},
    {"life", PARAMETER_PAIR, FIELD(life_s), "[8, 11]", 0.01, 600, "s",
     "The shortest and the longest."},
    {"size", PARAMETER_PAIR, FIELD(size_m), "[0.6, 4.2]", 1e-5, 1000, "m",
     "A puff's radius at birth and at death."},
    {0}};

typedef struct {
  SimpleState simple;
  SmokeCooling job;
} State;

static void start(MethodState *base) {
  State *state = (State *)base;
  const Settings *settings = base->settings;
  SmokeCooling *job = &state->job;
  const double steps_per_s = settings->simple.steps_per_s;
  *job = (SmokeCooling){.ambient_k = (float)settings->ambient_k,
                        .cooling_per_s = (float)settings->cooling_per_s,
                        .lift_m_per_s2_k = (float)(settings->lift_n_per_k / settings->mass_kg),
                        .scatter_m_per_s = (float)settings->scatter_m_per_s,
                        .wind_share =
                            1 - exponential((float)(-1 / (steps_per_s * settings->wind_time_s)))};
  narrow_pair(settings->simple.temperature_k, 1, job->start_k);
  narrow_pair(settings->speed_m_per_s, 1, job->speed_m_per_s);
  narrow_pair(settings->life_s, steps_per_s, job->life);
  narrow_pair(settings->size_m, 1, job->radius_m);
  simple_start(&state->simple, KERNEL_smoke_cooling, &job->motion, FIRST_OWN_ROW,
               CHANNEL_BIT(CHANNEL_RADIUS) | CHANNEL_BIT(CHANNEL_TEMPERATURE) |
                   CHANNEL_BIT(CHANNEL_ALPHA),
               settings->life_s[1]);
}

const Method SMOKE_COOLING = {
    .name = "smoke-cooling",
    .help = "Hou, Wang and Liu's puffs, which cool, rise by their heat and drift with the wind.",
    .parameters = PARAMETERS,
    .settings_size = sizeof(Settings),
    .layer_defaults = {{"draw", "crossed"},
                       {"shade.model", "smoke"},
                       {"shade.extinction", "0.3"},
                       {"style.blend", "over"},
                       {"style.texture", "smoke"},
                       {"style.opacity", "0.8"},
                       {"thinning.distance", "50"}},
    .state_size = sizeof(State),
    .start = start,
    .step = simple_step,
    .publish = simple_publish};
