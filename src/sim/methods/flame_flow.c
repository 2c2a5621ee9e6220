// Our flame: buoyant lattice air that carries parcels of fuel. kernels/methods/flame_flow.h has the
// maths.
//
// The constants are for a bed of REFERENCE_RADIUS_M. Other beds follow Froude scaling: lengths grow
// with the radius, and times and speeds with its square root.
#include "sim/method.h"

static const double REFERENCE_RADIUS_M = 0.275;

typedef struct {
  double centre_m[3], radius_m;
  double fuel, patchiness, burn_time, swirl, detail;
  double temperature_k[2];
} Settings;

#define FIELD(name) SIMULATED, offsetof(Settings, name)
static const Parameter PARAMETERS[] = {
    {"emitter.centre", PARAMETER_VECTOR, FIELD(centre_m), "[0, 0, 0]", -100, 100, "m",
     "The middle of the bed of fuel. The ground is at z = 0."},
    {"emitter.radius", PARAMETER_NUMBER, FIELD(radius_m), "0.275", 0.005, 10, "m",
     "Of the bed. The whole fire scales with it; flames are about four radii tall. A larger fire "
     "is thicker and so brighter; see film.exposure."},
    {"fuel", PARAMETER_NUMBER, FIELD(fuel), "1", 0, 10, "",
     "How rich the gas is that leaves the bed. More gives fuller, taller flames."},
    {"patchiness", PARAMETER_NUMBER, FIELD(patchiness), "1", 0, 1, "",
     "0 is an even pool; 1 burns in drifting patches, which make separate tongues."},
    {"burn_time", PARAMETER_NUMBER, FIELD(burn_time), "1", 0.2, 3, "",
     "How long fuel lasts, against the usual for this size of fire."},
    {"swirl", PARAMETER_NUMBER, FIELD(swirl), "1", 0, 3, "",
     "The strength of eddies too small for the lattice."},
    {"detail", PARAMETER_NUMBER, FIELD(detail), "1", 0.25, 3, "",
     "How fine the parcels are. Their number grows with its cube."},
    {"temperature", PARAMETER_PAIR, FIELD(temperature_k), "[1100, 2200]", 300, 10000, "K",
     "Of spent fuel and of fresh."},
    {0}};

typedef struct {
  MethodState base;
  ParcelJob job;
  ParcelBirth birth;
  double size, pace; // lengths and times, against the reference fire's
  double wave_turns_per_s[SWIRL_WAVES];
} FlameFlow;

static double life_s(const Settings *settings) {
  return 0.5 * settings->burn_time * sqrt(settings->radius_m / REFERENCE_RADIUS_M);
}

static AirClaim claim_air(const void *opaque, const AirSettings *weather) {
  const Settings *settings = opaque;
  const double size = settings->radius_m / REFERENCE_RADIUS_M, pace = sqrt(size);
  const double *wind = weather->wind_m_per_s;
  const double wind_speed = sqrt(wind[0] * wind[0] + wind[1] * wind[1] + wind[2] * wind[2]);
  const double tallness = fmax(settings->burn_time, 0.6);
  AirClaim claim = {.cell_m = 0.022 * size,
                    .step_s = pace / 120 / ceil(fmax(wind_speed / (5 * pace), 1)),
                    .warm_up_s = (1.0 + settings->burn_time * 0.5) * pace,
                    .top_speed_m_per_s = 5.5 * pace * sqrt(tallness) + 1.2 * wind_speed};
  const double below[3] = {0.52, 0.52, 0.3}, above[3] = {0.52, 0.52, 1.7 * tallness};
  for (int axis = 0; axis < 3; axis++) {
    const double drift_m = 0.7 * wind[axis] * life_s(settings);
    claim.low_m[axis] = settings->centre_m[axis] - below[axis] * size + fmin(drift_m, 0);
    claim.high_m[axis] = settings->centre_m[axis] + above[axis] * size + fmax(drift_m, 0);
  }
  return claim;
}

// Waves from long to short, whose directions spiral over a sphere. They rise with the flame, and
// each also drifts at its own rate, so that the pattern never repeats.
static void make_swirl(FlameFlow *flame, const Settings *settings) {
  for (int index = 0; index < SWIRL_WAVES; index++) {
    const uint32_t key = random_key(flame->base.key + 1, (uint32_t)index);
    const float z = ((float)(index * 5 % SWIRL_WAVES) + 0.5f) / SWIRL_WAVES * 0.75f,
                ring = sqrtf(1 - z * z);
    const Phase around = phase_of(0.381966f * (float)index + random_unit(flame->base.key, 0));
    const Phase twist = phase_of(random_unit(key, 0));
    const Vector direction = vector(ring * around.cosine, ring * around.sine, z);
    Vector first, second;
    perpendiculars(direction, &first, &second);
    const Vector across = add_scaled(scale(first, twist.cosine), second, twist.sine);

    const float shortness = power_of_two(-2.3f * (float)index / (SWIRL_WAVES - 1));
    const float turns_per_m = (float)(1 / (0.22 * flame->size * shortness));
    const float speed = (float)(0.27 * settings->swirl * flame->pace) * power(shortness, 0.5f);
    flame->job.swirl[index] =
        (SwirlWave){.turns_per_m = {direction.x * turns_per_m, direction.y * turns_per_m,
                                    direction.z * turns_per_m},
                    .velocity_m_per_s = {across.x * speed, across.y * speed, across.z * speed}};
    const double *wind = flame->base.weather->wind_m_per_s;
    const double carried =
        direction.x * wind[0] + direction.y * wind[1] + direction.z * (wind[2] + 1.6 * flame->pace);
    flame->wave_turns_per_s[index] =
        turns_per_m * (0.3 * flame->pace * random_signed(key, 1) - carried);
  }
}

static void start(MethodState *state) {
  FlameFlow *flame = (FlameFlow *)state;
  const Settings *settings = state->settings;
  const double size = flame->size = settings->radius_m / REFERENCE_RADIUS_M,
               pace = flame->pace = sqrt(size);
  const double grain = size / settings->detail;
  state->population.row_count = PARCEL_ROWS;
  flame->job =
      (ParcelJob){.life_s = (float)life_s(settings),
                  .fade_in_s = (float)(0.06 * pace),
                  .kindle_s = (float)(0.14 * pace),
                  .swirl_in_s = (float)(0.16 * pace),
                  .burn_per_s = (float)(1.35 / life_s(settings)),
                  .jet_m_per_s = (float)(0.8 * pace),
                  .jet_fade_s = (float)(0.6 * pace),
                  .diffusion_m2_per_s = (float)(1e-05 * grain * grain / pace),
                  .longest_sigma_m = (float)(0.011 * grain),
                  .faintest_split = 0.3f,
                  .faintest_kept = 0.06f,
                  .hot_k = (float)settings->temperature_k[1],
                  .cool_k = (float)settings->temperature_k[0],
                  .ground_m = settings->centre_m[2] < 0 ? -FAR_AWAY : state->air->ground_m};
  // A finer flame needs more layers of parcels a second; shorter steps need fewer in each.
  const double per_step = state->clock.step_s * 120 / pace * settings->detail;
  const int sites = (int)(68 * settings->detail * sqrt(per_step)) / PARCEL_TURNS * PARCEL_TURNS + 2;
  flame->birth = (ParcelBirth){.patch_key = state->key,
                               .sites_across = sites,
                               .radius_m = (float)settings->radius_m,
                               .step_s = (float)state->clock.step_s,
                               .sigma_m = (float)(0.0046 * grain),
                               .density = (float)(2.3 * settings->fuel),
                               .patches_per_m = (float)(1 / (0.075 * size)),
                               .patchiness = (float)settings->patchiness};
  narrow_vector(settings->centre_m, flame->birth.centre_m);
  make_swirl(flame, settings);
}

static ParcelJob job_now(const FlameFlow *flame, float elapsed_s) {
  ParcelJob job = flame->job;
  job.rows = flame->base.population.rows;
  job.copies = flame->base.population.copies;
  job.air = flame->base.air->field;
  job.elapsed_s = elapsed_s;
  const double time_s = (double)flame->base.steps_done * flame->base.clock.step_s;
  for (int index = 0; index < SWIRL_WAVES; index++)
    job.swirl[index].phase_turns = (float)fmod(flame->wave_turns_per_s[index] * time_s, 1);
  return job;
}

static void step(MethodState *state) {
  FlameFlow *flame = (FlameFlow *)state;
  ParcelBirth *birth = &flame->birth;
  const int births = birth->sites_across * birth->sites_across / PARCEL_TURNS;
  population_reserve(&flame->base.population, births);
  const ParcelJob job = job_now(flame, birth->step_s);
  run_parcel_advance(state->device, &job, job.rows.count);

  // Those to be born during the next step.
  birth->rows = population_add(&flame->base.population, births);
  birth->copies = job.copies + job.rows.count;
  birth->key = step_key(state);
  birth->turn = (int)(state->steps_done % PARCEL_TURNS);
  birth->patch_time = (float)((double)state->steps_done * state->clock.step_s * 2 / flame->pace);
  run_parcel_birth(state->device, birth, births);
  population_renew(&flame->base.population);
}

static void publish_parcels(MethodState *state, float elapsed_s, Particles *frame) {
  const FlameFlow *flame = (FlameFlow *)state;
  ParcelJob job = job_now(flame, elapsed_s);
  *frame =
      particles_describe(job.rows.count, SHAPE_CHANNELS | CHANNEL_BIT(CHANNEL_DENSITY) |
                                             CHANNEL_BIT(CHANNEL_TEMPERATURE) | VELOCITY_CHANNELS);
  for (int axis = 0; axis < 3; axis++) frame->origin_m[axis] = flame->birth.centre_m[axis];
  frame->detail_m = 1.5f * flame->birth.sigma_m;
  device_allocate_particles(state->device, frame);
  job.frame = *frame;
  run_parcel_publish(state->device, &job, job.rows.count);
}

const Method FLAME_FLOW = {
    .name = "flame-flow",
    .help = "Buoyant lattice air carries parcels of fuel that stretch, split, burn and cool.",
    .parameters = PARAMETERS,
    .settings_size = sizeof(Settings),
    .layer_defaults = {{"shade.model", "flame"}, {"shade.falloff", "biweight"}},
    .state_size = sizeof(FlameFlow),
    .claim_air = claim_air,
    .start = start,
    .step = step,
    .publish = publish_parcels};
