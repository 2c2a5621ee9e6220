// Our flame: buoyant lattice air that carries parcels of fuel. kernels/parcel.h has the maths.
#include "sim/methods/flame_flow.h"

typedef struct {
  SourceSettings source;
  double fuel, burn_time;
  double temperature_k[2];
} Settings;

static const Parameter PARAMETERS[] = {
    SOURCE_PARAMETERS,
    {"fuel", PARAMETER_NUMBER, SIMULATED | KEYABLE, offsetof(Settings, fuel), "1", 0, 10, "",
     "How rich the gas is that leaves the bed. More gives fuller, taller flames."},
    {"burn_time", PARAMETER_NUMBER, SIMULATED | KEYABLE, offsetof(Settings, burn_time), "1", 0.2, 4,
     "", "How long fuel takes to burn, against the usual for this size of fire."},
    {"temperature", PARAMETER_PAIR, SIMULATED | KEYABLE, offsetof(Settings, temperature_k),
     "[1100, 2300]", 300, 10000, "K", "Of spent fuel and of fresh."},
    {0}};

static AirClaim claim_air(const Scene *scene, const void *opaque) {
  const Settings *settings = opaque;
  const Source source = source_describe(scene, &settings->source, 1);
  const double tallness = fmax(0.9 * settings->burn_time, 0.6);
  return source_claim(&source, tallness, 0.43 * settings->burn_time * source.pace,
                      THROW_S * source.pace);
}

// A larger fire is thicker, and would burn out to white if each metre of it were as bright.
static void settle(const Scene *scene, Layer *layer) {
  const Settings *settings = layer->settings;
  const double size = source_describe(scene, &settings->source, 1).size;
  Shade *shade = &layer->shade;
  if (isnan(shade->brightness_per_m)) shade->brightness_per_m = 32 / size;
  if (isnan(shade->extinction_per_m)) shade->extinction_per_m = 4 / size;
  if (isnan(shade->blue_k)) shade->blue_k = settings->temperature_k[0];
}

static void start(MethodState *base) {
  ParcelState *state = (ParcelState *)base;
  const Settings *settings = base->settings;
  state->source = source_describe(base->scene, &settings->source, 1);
  const double size = state->source.size, pace = state->source.pace,
               grain = size / settings->source.detail;
  // Molecules outdo eddies at mixing a candle, which is what rounds its flame.
  const double diffusion =
      fmax(1e-5 * grain * grain / pace, 0.35 * HOT_VISCOSITY_M2_PER_S / (1 + 100 * size * size));
  const double longest_m = fmax(0.011 * grain, 2.2 * sqrt(diffusion * 0.5 * pace));
  // Parcels that spread so far overlap more, and matter when they are fainter.
  const double narrowness = 0.011 * grain / longest_m,
               faintness = narrowness * narrowness * narrowness;
  // A jet is turbulent from its nozzle on.
  const double shear = 1 + state->source.speed_m_per_s / (6 * pace);
  state->job = (ParcelJob){.heat_haste = 2.55f,
                           .fade_in_s = (float)(0.05 * pace / shear),
                           .kindle_s = (float)(0.11f * pace / shear),
                           .swirl_in_s = (float)(0.16 * pace / shear),
                           .rise_m_per_s = (float)(0.65 * pace),
                           .rise_fade_s = (float)(0.4f * pace),
                           .diffusion_m2_per_s = (float)diffusion,
                           .longest_sigma_m = (float)longest_m,
                           .faintest_split = (float)(0.7 * faintness),
                           .faintest_kept = (float)(0.05 * faintness)};
  parcels_start(state, 0.4 * size / (0.4 + 0.6 * shear), 0.44 * pace * sqrt(shear));
  parcels_open_source(state, 0.0046 * grain, 2);
}

static void follow_keys(ParcelState *state, Settings *now) {
  *now =
      POSED(Settings, state->base.scene->tracks, state->base.settings, method_time_s(&state->base));
  state->job.spent_per_s = (float)(6.15 / (now->burn_time * state->source.pace));
  state->job.cool_k = (float)now->temperature_k[0];
  state->job.hot_k = (float)now->temperature_k[1];
}

static void step(MethodState *base) {
  Settings now;
  follow_keys((ParcelState *)base, &now);
  parcels_step((ParcelState *)base, now.fuel);
}

static void publish_flame(MethodState *base, float elapsed_s, Particles *frame) {
  follow_keys((ParcelState *)base, &(Settings){0});
  parcels_publish(base, elapsed_s, frame);
}

const Method FLAME_FLOW = {
    .name = "flame-flow",
    .help = "Buoyant lattice air carries parcels of fuel that stretch, split, burn and cool.",
    .parameters = PARAMETERS,
    .settings_size = sizeof(Settings),
    .layer_defaults = {{"shade.model", "flame"},
                       {"shade.falloff", "biweight"},
                       {"shade.extinction", "auto"},
                       {"shade.blue", "auto"}},
    .state_size = sizeof(ParcelState),
    .check = parcels_check,
    .settle = settle,
    .claim_air = claim_air,
    .start = start,
    .step = step,
    .publish = publish_flame};
