#include "sim/parcels.h"

#include "shapes/mesh_building.h"
#include "sim/fuel_bed.h"

#include <stdlib.h>

enum { SITES = 100003, SAMPLED_SITES = 4096 };
// The reference fire tries this many sites in a step, and this share of its fuel comes of them.
static const double REFERENCE_BIRTHS = 1200, REFERENCE_COVER = 0.4, REFERENCE_SIGMA_M = 0.0046;
// Cold air's density times its specific heat and its temperature.
static const double AIR_KJ_PER_M3 = 351;
#define CONVECTED_SHARE 0.8f // the rest of a fire's heat is radiated

const char *parcels_check(const Scene *scene, const void *opaque) {
  const SourceSettings *settings = opaque;
  const Object *object = *settings->object ? scene_object(scene, settings->object) : NULL;
  if (settings->shape == SOURCE_MESH && !object)
    return "`emitter.shape: mesh` needs `emitter.object`, the name of one of the scene's objects";
  if (object && object->shape == OBJECT_GROUND)
    return "the ground is endless, so it cannot be an emitter; use a disc or a box";
  return NULL;
}

// Waves from long to short, whose directions spiral over a sphere. They rise with the flame, and
// each also drifts at its own rate, so that the pattern never repeats.
void parcels_start(ParcelState *state, double longest_m, double speed_m_per_s) {
  const Source *source = &state->source;
  const uint32_t layer_key = state->base.key;
  const Pose pose = source_pose(source, 0);
  // A jet's eddies travel with it. Fuel that raced through them would only be shaken.
  const Vector travel =
      scale(vector_of(pose.axes[2]),
            source->high_m[2] == source->low_m[2] ? 0.6f * (float)source->speed_m_per_s : 0);
  for (int index = 0; index < SWIRL_WAVES; index++) {
    const uint32_t key = random_key(layer_key + 1, (uint32_t)index);
    const float z = ((float)(index * 5 % SWIRL_WAVES) + 0.5f) / SWIRL_WAVES * 0.75f,
                ring = sqrtf(1 - z * z);
    const Phase around = phase_of(0.381966f * (float)index + random_unit(layer_key, 0));
    const Phase twist = phase_of(random_unit(key, 0));
    const Vector direction = vector(ring * around.cosine, ring * around.sine, z);
    Vector first, second;
    perpendiculars(direction, &first, &second);
    const Vector across = add_scaled(scale(first, twist.cosine), second, twist.sine);

    const float shortness = power_of_two(-2.9f * (float)index / (SWIRL_WAVES - 1));
    const float wavelength_m = (float)longest_m * shortness;
    // Viscosity stills the smallest eddies, and all of a candle's.
    const float reynolds = (float)(speed_m_per_s * wavelength_m / HOT_VISCOSITY_M2_PER_S);
    vector_store(scale(direction, 1 / wavelength_m), state->waves[index].turns_per_m);
    vector_store(scale(across, (float)speed_m_per_s * power(shortness, 0.5f) *
                                   smoothstep(reynolds / 100 - 0.2f)),
                 state->waves[index].velocity_m_per_s);
    state->wave_turns_per_s[index] =
        ((source->pace + 0.3 * length(travel)) * 0.3 * random_signed(key, 1) -
         fmax(2.8 * source->pace - 0.3 * length(travel), 0) * z - dot(travel, direction)) /
        wavelength_m;
  }
  state->job.ground_m = pose.centre_m[2] < 0 ? -FAR_AWAY : state->base.air->ground_m;
  state->job.collides = state->base.colliders->solids.count > 0;
  state->base.population.row_count = PARCEL_ROWS;
}

// Finds the level of noise above which patches cover `cover` of the source, and returns the mean
// share of fuel that the sites then get.
static double fit_patches(Patches *patches, const Rows *sites, double cover) {
  float noise[SAMPLED_SITES];
  for (int site = 0; site < SAMPLED_SITES; site++) {
    Patches then = *patches;
    then.time = 0.37f * (float)site;
    noise[site] = patch_noise(&then, row_load_vector(sites, SITE_POSITION, site),
                              row_load(sites, SITE_RIM, site));
  }
  const float strength = patches->strength;
  double mean = 0;
  for (int halving = 0; halving <= 12; halving++) {
    patches->strength = halving < 12 ? 1 : strength;
    mean = 0;
    for (int site = 0; site < SAMPLED_SITES; site++)
      mean += patch_share(patches, noise[site], row_load(sites, SITE_RIM, site)) / SAMPLED_SITES;
    if (halving < 12) patches->level += (mean > cover ? 0.5f : -0.5f) / (float)(1 << halving);
  }
  return mean;
}

void parcels_open_source(ParcelState *state, double sigma_m, double density) {
  MethodState *base = &state->base;
  const Source *source = &state->source;
  const double size = source->size, coarseness = sigma_m / REFERENCE_SIGMA_M;
  // Enough parcels to carry the power, and enough tries to cover the area as the reference fire's
  // do.
  const double steps = base->clock.step_s * 120 / (coarseness * coarseness * coarseness);
  const double wanted =
      REFERENCE_BIRTHS * REFERENCE_COVER * steps * source->power_kw / REFERENCE_KW;
  const double covering = REFERENCE_BIRTHS * steps * source->pace * source->area_m2 /
                          (M_PI / 4 * REFERENCE_DIAMETER_M * REFERENCE_DIAMETER_M);
  state->births = (int)fmin(fmax(fmax(covering, wanted / 0.7), 1), 1e6);
  // A source smaller than a patch would go on and off.
  const double patch_m = 0.1 * size,
               patchiness = source->settings->patchiness *
                            fmin(source->area_m2 / (8 * patch_m * patch_m), 1);
  ParcelBirth *birth = &state->birth;
  *birth = (ParcelBirth){
      .patches = {.key = base->key, .per_m = (float)(1 / patch_m), .strength = (float)patchiness},
      .bed = {.step_s = (float)base->clock.step_s,
              .rise_s = (float)fmin((source->spread_m_per_s > 0 ? 0.35 : 0.02) * source->pace,
                                    0.2 * source->duration_s),
              .duration_s = (float)fmin(source->duration_s, 1e20)},
      .step_s = (float)base->clock.step_s,
      .sigma_m = (float)sigma_m,
      .throws = source->speed_m_per_s > 0};
  if (birth->throws) {
    state->job.throw_s = (float)(THROW_S * source->pace);
    base->population.row_count = THROWN_PARCEL_ROWS;
  }
  Rows sites = source_sites(source, SITES + state->births, &base->device->error);
  const size_t bytes = SITE_ROWS * sites.stride * sizeof(float);
  state->sites =
      (Rows){device_reserve(base->device, &base->tables, bytes), sites.stride, state->births};
  if (device_ok(base->device)) {
    device_copy(base->device, state->sites.values, sites.values, bytes);
    const double cover = fit_patches(&birth->patches, &sites, fmax(wanted / state->births, 0.02));
    const double fuel = 1.732 * density * sigma_m * sigma_m * sigma_m;
    birth->fuel = (float)(fuel * fmin(wanted / (cover * state->births), 2));
    state->heat_per_fuel =
        (float)(CONVECTED_SHARE * source->power_kw / AIR_KJ_PER_M3 * base->clock.step_s /
                fmax(cover * state->births * birth->fuel, 1e-30));
    if (source->object || source->spread_m_per_s > 0)
      fuel_bed_start(&birth->bed, base, source, &sites);
  }
  free(sites.values);
}

static ParcelJob job_now(const ParcelState *state, float elapsed_s) {
  const MethodState *base = &state->base;
  ParcelJob job = state->job;
  job.rows = base->population.rows;
  job.copies = base->population.copies;
  job.air = base->air->field;
  job.elapsed_s = elapsed_s;
  const double time_s = method_time_s(base), *drift_m = base->air->progress.drift_m;
  const float strength = (float)source_at(&state->source, time_s).swirl;
  for (int index = 0; index < SWIRL_WAVES; index++) {
    SwirlWave *wave = &job.swirl[index];
    *wave = state->waves[index];
    double turns = state->wave_turns_per_s[index] * time_s;
    for (int axis = 0; axis < 3; axis++) {
      turns -= wave->turns_per_m[axis] * drift_m[axis];
      wave->velocity_m_per_s[axis] *= strength;
    }
    wave->phase_turns = (float)fmod(turns, 1);
  }
  return job;
}

Rows parcels_advance(ParcelState *state, int births, int32_t **copies) {
  Population *population = &state->base.population;
  population_reserve(population, births);
  const ParcelJob job = job_now(state, (float)state->base.clock.step_s);
  run_parcel_advance(state->base.device, &job, job.rows.count);
  *copies = job.copies ? job.copies + job.rows.count : NULL;
  return population_add(population, births);
}

void parcels_step(ParcelState *state, double richness) {
  MethodState *base = &state->base;
  const Source *source = &state->source;
  // These are the parcels to be born during the next step.
  const double step_s = base->clock.step_s, time_s = method_time_s(base) + step_s;
  const SourceSettings now = source_at(source, time_s);
  ParcelBirth birth = state->birth;
  birth.pose = source_pose(source, time_s);
  birth.later = source_pose(source, time_s + step_s);
  birth.bed.time_s = (float)time_s;
  if (source->spread_m_per_s > 0) fuel_bed_step(&birth.bed, base, &birth.pose);
  const double lit_s = isinf(source->start_s) && isinf(source->duration_s)
                           ? 1e9
                           : time_s + step_s - (isinf(source->start_s) ? 0 : source->start_s);
  const double vigour =
      birth.bed.lit_s
          ? 1
          : bed_vigour(&birth.bed,
                       (float)(isinf(source->start_s) ? fmax(lit_s, birth.bed.rise_s) : lit_s));
  birth.fuel *= (float)(richness * vigour * now.power_kw / fmax(source->power_kw, 1e-30));
  state->job.heat_per_fuel = state->heat_per_fuel / (float)fmax(richness, 0.1);
  const int births = birth.fuel > 0 ? state->births : 0;
  birth.rows = parcels_advance(state, births, &birth.copies);
  birth.sites = state->sites;
  birth.sites.values += base->steps_done * state->births % SITES;
  birth.growth =
      (float)(source->shape == SOURCE_BOX || source->shape == SOURCE_LINE || source->object
                  ? 1
                  : now.radius_m / source->radius_m);
  birth.key = step_key(base);
  birth.patches.time = (float)((double)base->steps_done * step_s * 4.5 / source->pace);
  birth.speed_m_per_s = (float)now.speed_m_per_s;
  birth.scatter = (float)now.scatter;
  run_parcel_birth(base->device, &birth, births);
  population_renew(&base->population);
}

void parcels_publish(MethodState *base, float elapsed_s, Particles *frame) {
  const ParcelState *state = (ParcelState *)base;
  ParcelJob job = job_now(state, elapsed_s);
  FuelBed bed = state->birth.bed;
  const int marks = state->source.object && !job.smoke ? bed.rows.count : 0;
  *frame = particles_describe(job.rows.count + marks,
                              SHAPE_CHANNELS | CHANNEL_SPAN(CHANNEL_DENSITY, CHANNEL_VZ) |
                                  CHANNEL_BIT(CHANNEL_AGE) |
                                  (marks ? CHANNEL_SPAN(CHANNEL_SPENT, CHANNEL_ID) : 0));
  const Pose pose = source_pose(&state->source, 0);
  for (int axis = 0; axis < 3; axis++) frame->origin_m[axis] = pose.centre_m[axis];
  frame->detail_m = 1.5f * state->birth.sigma_m;
  device_allocate_particles(base->device, frame);
  bed.frame = job.frame = *frame;
  run_parcel_publish(base->device, &job, job.rows.count);
  bed.first_mark = job.rows.count;
  bed.time_s = (float)(method_time_s(base) + elapsed_s);
  if (marks)
    run_bed_publish(base->device, &bed, (int)particles_stride(frame->count) - job.rows.count);
}
