#include "sim/population.h"

#include "base/memory.h"

// Rows are rebuilt in the spare buffer, which then becomes the current one.
static Rows reserve_spare(Population *population, int count) {
  if (count > MAX_POPULATION)
    error_set(&population->device->error, STATUS_FAILED,
              "a layer grew past the limit of %d particles", MAX_POPULATION);
  // Room to grow, and for a vector that starts at the last particle.
  const size_t stride = round_up((size_t)count + count / 8 + WIDEST_LANES, 1024) + WIDEST_LANES;
  return (Rows){device_reserve(population->device, &population->spare,
                               population->row_count * stride * sizeof(float)),
                stride, count};
}

static void adopt_spare(Population *population, Rows rows) {
  const Buffer old = population->current;
  population->current = population->spare;
  population->spare = old;
  population->rows = rows;
}

void population_reserve(Population *population, int births) {
  Device *device = population->device;
  const Rows old = population->rows;
  if ((size_t)old.count + births + WIDEST_LANES > old.stride) {
    Rows rows = reserve_spare(population, old.count + births);
    if (!device_ok(device)) return;
    rows.count = old.count;
    for (int row = 0; old.count && row < population->row_count; row++)
      device_copy(device, rows.values + row * rows.stride, old.values + row * old.stride,
                  old.count * sizeof(float));
    adopt_spare(population, rows);
  }
  population->copies =
      device_reserve(device, &population->copy_counts, population->rows.stride * sizeof(int32_t));
}

Rows population_add(Population *population, int births) {
  Rows *rows = &population->rows;
  if (!device_ok(population->device)) return (Rows){0};
  rows->count += births;
  return (Rows){rows->values + rows->count - births, rows->stride, births};
}

Rows population_gather(Population *population) {
  Device *device = population->device;
  if (!device_ok(device)) return (Rows){0};
  SwarmRenewal job = {
      .from = population->rows, .row_count = population->row_count, .starts = population->copies};
  int32_t count = 0;
  device_scan(device, population->copies, job.from.count + 1);
  device_copy(device, &count, population->copies + job.from.count, sizeof count);
  job.to = reserve_spare(population, count);
  job.sources = device_reserve(device, &population->sources, job.to.stride * sizeof(int32_t));
  run_swarm_trace_sources(device, &job, job.from.count);
  run_swarm_copy_sources(device, &job, count);
  return job.to;
}

void population_renew(Population *population) {
  population->renews = true;
  adopt_spare(population, population_gather(population));
}

void population_visit(Population *population, Archive *archive) {
  Rows *rows = &population->rows;
  int count = rows->count;
  archive_host(archive, &count, sizeof count);
  population_reserve(population, count - rows->count);
  population_add(population, count - rows->count);
  for (int row = 0; row < population->row_count && device_ok(population->device); row++)
    archive_device(archive, rows->values + row * rows->stride, (size_t)count * sizeof(float));
}

void population_release(Population *population) {
  device_release(population->device, &population->current);
  device_release(population->device, &population->spare);
  device_release(population->device, &population->copy_counts);
  device_release(population->device, &population->sources);
}
