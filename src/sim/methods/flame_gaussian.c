// Liu, Duan, Qian and Wang's flame. kernels/methods/flame_gaussian.h has the maths.
#include "sim/simple_method.h"

typedef struct {
  SimpleSettings simple;
  double height_m, speed_m_per_s, speed_variance_m_per_s, life_variance_s, core, core_life;
  double acceleration_m_per_s2, jitter_m_per_s2, air_m_per_s, air_m, air_per_s;
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
static const Parameter PARAMETERS[] = {
    PLACE_PARAMETERS,
    STEP_PARAMETER("30"),
    EMITTER_PARAMETERS("0.3"),
    BIRTH_PARAMETERS("6000"),
    {"births.screen_area", PARAMETER_NUMBER, FIELD(simple.screen_area), "0", 0, 1e8, "",
     "If not 0, the mean is per unit of screen area and this is the area. It is stated, not "
     "measured, so that the camera cannot change the fire."},
    {"height", PARAMETER_NUMBER, FIELD(height_m), "0.62", 0.001, 100, "m",
     "The mean life is this over the speed."},
    {"speed.mean", PARAMETER_NUMBER, FIELD(speed_m_per_s), "0.9", 0.1, 100, "m/s",
     "Upward, at birth."},
    {"speed.variance", PARAMETER_NUMBER, FIELD(speed_variance_m_per_s), "0.25", 0, 100, "m/s",
     "The most that it is off, either way."},
    {"life.variance", PARAMETER_NUMBER, FIELD(life_variance_s), "0.25", 0, 100, "s",
     "The most that a life is off, either way."},
    {"core.radius", PARAMETER_NUMBER, FIELD(core), "0.4", 0, 1, "", "As a share of the emitter's."},
    {"core.life", PARAMETER_NUMBER, FIELD(core_life), "0.25", 0, 10, "",
     "The share by which those born in the core live longer."},
    {"acceleration", PARAMETER_NUMBER, FIELD(acceleration_m_per_s2), "0.9", -1000, 1000, "m/s^2",
     "Upward in mid life; as much downward at the end."},
    {"jitter", PARAMETER_NUMBER, FIELD(jitter_m_per_s2), "1", 0, 1000, "m/s^2",
     "The random part of the acceleration, on each axis."},
    {"air.speed", PARAMETER_NUMBER, FIELD(air_m_per_s), "0.7", 0, 100, "m/s",
     "Of the gusts in the air's velocity field, on top of the scene's wind."},
    {"air.scale", PARAMETER_NUMBER, FIELD(air_m), "0.2", 0.001, 1000, "m", "Their size."},
    {"air.rate", PARAMETER_NUMBER, FIELD(air_per_s), "4", 0, 100, "/s",
     "How many of them scroll past a second."},
    {"size", PARAMETER_NUMBER, FIELD(simple.size_m), "0.1", 1e-5, 100, "m",
     "A particle's radius at birth; half this at death."},
    {0}};

typedef struct {
  SimpleState simple;
  FlameGaussian job;
} State;

static void start(MethodState *base) {
  State *state = (State *)base;
  const Settings *settings = base->settings;
  FlameGaussian *job = &state->job;
  const double life_s = settings->height_m / settings->speed_m_per_s,
               steps_per_s = settings->simple.steps_per_s;
  *job = (FlameGaussian){.speed_m_per_s = (float)settings->speed_m_per_s,
                         .speed_variance_m_per_s = (float)settings->speed_variance_m_per_s,
                         .mean_life = (float)(life_s * steps_per_s),
                         .life_variance = (float)(settings->life_variance_s * steps_per_s),
                         .core = (float)settings->core,
                         .core_life = (float)settings->core_life,
                         .acceleration_m_per_s2 = (float)settings->acceleration_m_per_s2,
                         .jitter_m_per_s2 = (float)settings->jitter_m_per_s2,
                         .air_m_per_s = (float)settings->air_m_per_s,
                         .air_per_m = (float)(1 / settings->air_m),
                         .air_per_s = (float)settings->air_per_s,
                         .radius_m = (float)settings->simple.size_m};
  simple_start(&state->simple, KERNEL_flame_gaussian, &job->motion, GAUSSIAN_ROWS,
               CHANNEL_BIT(CHANNEL_RADIUS) | COLOUR_CHANNELS,
               (life_s + settings->life_variance_s) * (1 + settings->core_life));
}

const Method FLAME_GAUSSIAN = {.name = "flame-gaussian",
                               .help = "Liu, Duan, Qian and Wang's textured particles, born in a "
                                       "Gaussian ball and carried by a field of air.",
                               .parameters = PARAMETERS,
                               .settings_size = sizeof(Settings),
                               .layer_defaults = {{"draw", "sprites"},
                                                  {"shade.model", "colour"},
                                                  {"style.texture", "flame"},
                                                  {"style.opacity", "0.07"},
                                                  {"emitter.shape", "sphere"},
                                                  {"emitter.spread", "gaussian"}},
                               .state_size = sizeof(State),
                               .start = start,
                               .step = simple_step,
                               .publish = simple_publish};
