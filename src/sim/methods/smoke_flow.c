// Our smoke: parcels of soot in the shared air, which a flame leaves or a source of its own gives.
#include "sim/methods/flame_flow.h"

enum { FROM_FLAME, FROM_EMITTER };
// Smoke's parcels are this much coarser than a flame's, and those of its own source this much
// cooler.
static const double COARSENESS = 2.4, SMOULDERING_SHARE = 0.25;

typedef struct {
  SourceSettings source;
  int from;
  double amount, life_s, height;
} Settings;

static const Parameter PARAMETERS[] = {
    {"from", PARAMETER_CHOICE, SIMULATED | AUTOMATIC, offsetof(Settings, from), "auto", 0, 0,
     "flame|emitter",
     "`auto` is the scene's `flame-flow` layers if it has any. Only `emitter` uses the source's "
     "keys below, but for `swirl` and `detail`."},
    {"amount", PARAMETER_NUMBER, SIMULATED | KEYABLE, offsetof(Settings, amount), "1", 0, 10, "",
     "How much is made. To make the same smoke thicker, raise `shade.extinction`."},
    {"life", PARAMETER_NUMBER, SIMULATED | AUTOMATIC, offsetof(Settings, life_s), "auto", 0.05, 120,
     "s", "By when it has faded. `auto` is long enough for it to rise to `height`."},
    {"height", PARAMETER_NUMBER, SIMULATED, offsetof(Settings, height), "1.2", 0.5, 10, "",
     "How far up the lattice follows it, against that of a flame of the same power. Above, it "
     "drifts on."},
    SOURCE_PARAMETERS,
    {0}};

// The largest fire, or its own source.
static Source leading_source(const Scene *scene, const Settings *settings, bool *from_flame) {
  Source leading = source_describe(scene, &settings->source, SMOULDERING_SHARE);
  *from_flame = false;
  for (int index = 0; index < scene->layer_count && settings->from != FROM_EMITTER; index++) {
    if (scene->layers[index].method != &FLAME_FLOW) continue;
    const Source flame = source_describe(scene, scene->layers[index].settings, 1);
    if (!*from_flame || flame.size > leading.size) leading = flame;
    *from_flame = true;
  }
  return leading;
}

static double life_s(const Settings *settings, const Source *source) {
  return isnan(settings->life_s) ? 1.1 * settings->height * source->pace : settings->life_s;
}

static const char *check(const Scene *scene, const void *opaque) {
  const Settings *settings = opaque;
  bool has_flame = false;
  for (int index = 0; index < scene->layer_count; index++)
    has_flame |= scene->layers[index].method == &FLAME_FLOW;
  return settings->from == FROM_FLAME && !has_flame ? "`from: flame` needs a `flame-flow` layer"
                                                    : parcels_check(scene, opaque);
}

static AirClaim claim_air(const Scene *scene, const void *opaque) {
  const Settings *settings = opaque;
  bool from_flame;
  const Source source = leading_source(scene, settings, &from_flame);
  AirClaim claim =
      source_claim(&source, settings->height, life_s(settings, &source), THROW_S * source.pace);
  for (int axis = 0; axis < 2; axis++) { // a plume widens as it rises
    claim.low_m[axis] -= 0.2 * source.size * fmax(settings->height - 1.2, 0);
    claim.high_m[axis] += 0.2 * source.size * fmax(settings->height - 1.2, 0);
  }
  if (!from_flame && isinf(source.start_s))
    claim.warm_up_s *= 1.4; // until its first, rolling head has gone
  claim.cell_m *= 1.5;
  claim.step_s *= 1.5;
  return claim;
}

static void settle(const Scene *scene, Layer *layer) {
  bool from_flame;
  const double size = leading_source(scene, layer->settings, &from_flame).size;
  if (isnan(layer->shade.extinction_per_m))
    layer->shade.extinction_per_m = (from_flame ? 5 : 130) / size;
}

typedef struct {
  ParcelState parcels;
  bool from_flame;
} State;

static void start(MethodState *base) {
  ParcelState *state = (ParcelState *)base;
  const Settings *settings = base->settings;
  state->source = leading_source(base->scene, settings, &((State *)base)->from_flame);
  const bool from_flame = ((State *)base)->from_flame;
  const double size = state->source.size, pace = state->source.pace,
               grain = COARSENESS * size / settings->source.detail;
  state->job =
      (ParcelJob){.smoke = true,
                  .spent_per_s = (float)(1 / life_s(settings, &state->source)),
                  .heat_haste = (float)fmax(life_s(settings, &state->source) / (0.3 * pace), 1),
                  .fade_in_s = (float)((from_flame ? 0.15 : 0.05) * pace),
                  .swirl_in_s = (float)(0.1 * pace),
                  .rise_m_per_s = (float)(from_flame ? 0 : 0.5 * pace),
                  .rise_fade_s = (float)(0.4 * pace),
                  .diffusion_m2_per_s = (float)((from_flame ? 4e-5 : 9e-5) * grain * grain / pace),
                  .longest_sigma_m = (float)(0.011 * grain),
                  .longest_growth_per_s = (float)(0.9f / pace),
                  .faintest_split = 0.08f,
                  .faintest_kept = 0.002f,
                  .cool_k = 400};
  parcels_start(state, 0.7 * size, 0.24 * pace);
  state->birth.sigma_m = (float)(0.0046 * grain);
  if (!from_flame) parcels_open_source(state, 0.0046 * grain, 0.5);
  state->source.settings = &settings->source; // its swirl is its own
}

static void step_from_flames(ParcelState *state, double amount) {
  MethodState *base = &state->base;
  const Scene *scene = base->scene;
  SootBirth birth = {.air = base->air->field,
                     .sigma_m = 1.3f * state->birth.sigma_m,
                     .step_s = (float)base->clock.step_s};
  birth.fuel = 0.5f * birth.sigma_m * birth.sigma_m * birth.sigma_m;
  int births = 0;
  for (int index = 0; index < scene->layer_count; index++)
    if (scene->layers[index].method == &FLAME_FLOW)
      births += (int)particles_stride(base->peers[index]->population.rows.count);
  birth.rows = parcels_advance(state, births, &birth.copies);
  device_clear(base->device, birth.copies, (size_t)births * sizeof *birth.copies);
  for (int index = 0; index < scene->layer_count && device_ok(base->device); index++) {
    if (scene->layers[index].method != &FLAME_FLOW) continue;
    const ParcelState *flame = (const ParcelState *)base->peers[index];
    birth.flame = flame->base.population.rows;
    birth.key = random_key(step_key(base), flame->base.key);
    birth.chance_per_fuel =
        (float)(1.9f * amount * birth.step_s / (flame->source.pace * birth.fuel));
    run_soot_birth(base->device, &birth, birth.flame.count);
    birth.rows.values += particles_stride(birth.flame.count);
    birth.copies += particles_stride(birth.flame.count);
  }
  population_renew(&base->population);
}

static void step(MethodState *base) {
  const double amount =
      POSED(Settings, base->scene->tracks, base->settings, method_time_s(base)).amount;
  if (((State *)base)->from_flame)
    step_from_flames((ParcelState *)base, amount);
  else
    parcels_step((ParcelState *)base, amount);
}

const Method SMOKE_FLOW = {
    .name = "smoke-flow",
    .help = "Soot that a flame leaves, or smoke from a source of its own, which rolls and thins in "
            "the same air and is lit by the fire and the lights.",
    .parameters = PARAMETERS,
    .settings_size = sizeof(Settings),
    .layer_defaults = {{"shade.model", "scatter"},
                       {"shade.falloff", "biweight"},
                       {"shade.extinction", "auto"},
                       {"shade.bounce", "0.25"},
                       {"shade.colour", "[0.6, 0.6, 0.6]"}},
    .state_size = sizeof(State),
    .check = check,
    .settle = settle,
    .claim_air = claim_air,
    .start = start,
    .step = step,
    .publish = parcels_publish};
