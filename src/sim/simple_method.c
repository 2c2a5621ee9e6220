#include "sim/simple_method.h"

#include "sim/weather.h"

void simple_start(SimpleState *state, KernelId kernel, MotionJob *job, int row_count,
                  uint32_t channels, double steady_s) {
  MethodState *base = &state->base;
  const SimpleSettings *settings = base->settings;
  if (!base->air)
    base->clock = (Clock){1 / settings->steps_per_s,
                          isnan(settings->warm_up_s) ? steady_s : settings->warm_up_s};
  memcpy(base->origin_m, settings->centre_m, sizeof base->origin_m);
  state->job = job;
  state->kernel = kernel;
  state->channels = channels;
  *job = (MotionJob){.birth_chance = (float)(settings->birth_percent / 100),
                     .layer_key = base->key,
                     .step_s = (float)base->clock.step_s,
                     .emitter = {settings->shape, settings->spread, (float)settings->radius_m}};
  // Fresh rows are zero, which is dead.
  base->population.row_count = row_count;
  population_reserve(&base->population, settings->population);
  population_add(&base->population, settings->population);
}

void wiggs_start(SimpleState *state, KernelId kernel, WiggsJob *job, int row_count,
                 double longest_life) {
  const SimpleSettings *settings = state->base.settings;
  simple_start(state, kernel, &job->motion, row_count,
               CHANNEL_BIT(CHANNEL_RADIUS) | CHANNEL_BIT(CHANNEL_TEMPERATURE),
               2 * longest_life / settings->steps_per_s);
  job->unit_m = (float)settings->unit_m;
  job->radius_m = (float)settings->size_m;
  narrow_pair(settings->temperature_k, 1, job->kelvin);
}

// Reeves's count for the next step: the mean, plus a share of the variance.
static int simple_births(const MethodState *state, const SimpleSettings *settings) {
  const double step_s = state->clock.step_s;
  const double since_s = fmax(method_time_s(state), 0);
  const double mean =
      fmax(settings->births_per_s + settings->births_change_per_s2 * since_s, 0) * step_s;
  const uint32_t key = random_mix(step_key(state));
  const double count = mean * (1 + settings->births_variance * random_signed(key, 0)) *
                       (settings->screen_area > 0 ? settings->screen_area : 1);
  // Rounding at random keeps the mean, even below one a step.
  return (int)fmin(count + random_unit(key, 1), MAX_POPULATION + 1);
}

void simple_step(MethodState *base) {
  const SimpleState *state = (SimpleState *)base;
  Population *population = &base->population;
  MotionJob *job = state->job;
  const SimpleSettings now =
      POSED(SimpleSettings, base->scene->tracks, base->settings, method_time_s(base));
  const AirSettings weather = weather_at(base->scene, method_time_s(base));
  narrow_vector(weather.wind_m_per_s, job->wind_m_per_s);
  job->emitter.radius_m = (float)now.radius_m;
  const bool pooled = now.population > 0;
  job->first_newborn = population->rows.count;
  if (!pooled) {
    const int births = simple_births(base, &now);
    population_reserve(population, births);
    population_add(population, births);
  }
  job->rows = population->rows;
  job->copies = pooled ? NULL : population->copies;
  job->step_key = step_key(base);
  job->time_s = (float)((double)base->steps_done * base->clock.step_s);
  job->publishing = false;
  device_run(base->device, state->kernel, job, job->rows.count);
  if (!pooled) population_renew(population);
}

void simple_publish(MethodState *base, float elapsed_s, Particles *frame) {
  const SimpleState *state = (SimpleState *)base;
  MotionJob *job = state->job;
  population_reserve(&base->population, 0);
  job->rows = base->population.rows;
  job->copies = base->population.copies;
  run_motion_mark_living(base->device, job, job->rows.count);
  job->rows = population_gather(&base->population);
  *frame = particles_describe(job->rows.count, MOTION_CHANNELS | state->channels);
  const SimpleSettings now =
      POSED(SimpleSettings, base->scene->tracks, base->settings, method_time_s(base) + elapsed_s);
  memcpy(frame->origin_m, state->leaves_trail ? base->origin_m : now.centre_m,
         sizeof frame->origin_m);
  device_allocate_particles(base->device, frame);
  job->frame = *frame;
  job->elapsed_s = elapsed_s;
  job->publishing = true;
  device_run(base->device, state->kernel, job, job->rows.count);
}
