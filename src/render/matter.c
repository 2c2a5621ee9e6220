#include "render/matter.h"

#include "base/memory.h"

#include <stdlib.h>

static const MatterSum NOTHING = {
    {FAR_AWAY, FAR_AWAY, FAR_AWAY}, {-FAR_AWAY, -FAR_AWAY, -FAR_AWAY}, 0, 0, 0};

static MatterSource source_of(const Moment *moment, const Volumes *volumes, int layer) {
  const LayerState *state = &volumes->layers[layer];
  const double *origin_m = moment->layers[layer].origin_m;
  return (MatterSource){moment->layers[layer],
                        state->device_shader.data,
                        state->stamp.draw != DRAW_VOLUME,
                        {(float)origin_m[0], (float)origin_m[1], (float)origin_m[2]},
                        (float)state->style.size,
                        (float)state->style.opacity};
}

static void tally_add(MatterSum *sum, const MatterSum *more) {
  for (int axis = 0; axis < 3; axis++) {
    sum->low_m[axis] = minimum(sum->low_m[axis], more->low_m[axis]);
    sum->high_m[axis] = maximum(sum->high_m[axis], more->high_m[axis]);
  }
  sum->light += more->light, sum->blocking_m2 += more->blocking_m2, sum->radius_m += more->radius_m;
}

MatterSum matter_tally(MatterScratch *scratch, const Moment *moment, const Volumes *volumes,
                       int layer) {
  Device *device = moment->device;
  const int count = (moment->layers[layer].count + TALLY_PARTICLES - 1) / TALLY_PARTICLES;
  const MatterSurvey job = {
      source_of(moment, volumes, layer),
      device_reserve(device, &scratch->tallies, (size_t)count * sizeof(MatterSum))};
  MatterSum *tallies = memory_zeroed((size_t)count, sizeof *tallies, &device->error), sum = NOTHING;
  run_matter_survey(device, &job, count);
  device_copy(device, tallies, job.tallies, (size_t)count * sizeof *tallies);
  for (int index = 0; device_ok(device) && index < count; index++) tally_add(&sum, &tallies[index]);
  free(tallies);
  sum.radius_m /= sum.light + sum.blocking_m2 + 1e-30f;
  return sum;
}

// The share of a cell's light that gets out, over the six ways along the axes.
static float escaping(const Grid *grid, int32_t (*sums)[4], int cell, float depth_per_sum) {
  float clear, total = 0;
  for (int axis = 0, stride = 1; axis < 3; stride *= grid->cells[axis++]) {
    const int place = cell / stride % grid->cells[axis];
    float sides[2] = {0, 0};
    for (int other = 0; other < grid->cells[axis]; other++)
      if (other != place) sides[other > place] += (float)sums[cell + (other - place) * stride][3];
    total += expf(-sides[0] * depth_per_sum) + expf(-sides[1] * depth_per_sum);
  }
  return total / 6 * escaping_share((float)sums[cell][3] * depth_per_sum, &clear);
}

void matter_glow(MatterScratch *scratch, const Moment *moment, const Volumes *volumes, int layer,
                 const MatterSum *tally, GlowGrid *glow) {
  Device *device = moment->device;
  const Vector size = subtract(vector_of(tally->high_m), vector_of(tally->low_m));
  const float cell_m = fmaxf(fmaxf(fmaxf(size.x, size.y), size.z) / (GLOW_SIDE - 1),
                             fmaxf(1.4f * tally->radius_m, 1e-9f));
  *glow = (GlowGrid){.grid = {{GLOW_SIDE, GLOW_SIDE, GLOW_SIDE}, {0}, 1 / cell_m}};
  for (int axis = 0; axis < 3; axis++)
    glow->grid.corner_m[axis] =
        (tally->low_m[axis] + tally->high_m[axis] - (GLOW_SIDE - 1) * cell_m) / 2;
  int32_t sums[GLOW_CELLS][4] = {{0}};
  const MatterDeposit job = {source_of(moment, volumes, layer), glow->grid,
                             device_reserve(device, &scratch->sums, sizeof sums),
                             WHOLE_LAYER / tally->light,
                             WHOLE_LAYER / fmaxf(tally->blocking_m2, 1e-20f)};
  device_clear(device, job.sums, sizeof sums);
  run_matter_deposit_glow(device, &job, job.source.particles.count);
  device_copy(device, sums, job.sums, sizeof sums);
  for (int cell = 0; cell < GLOW_CELLS; cell++) {
    if (!(sums[cell][0] | sums[cell][1] | sums[cell][2])) continue;
    const float share =
        escaping(&glow->grid, sums, cell, 1 / (job.per_m2 * cell_m * cell_m)) / job.per_light;
    for (int channel = 0; channel < 3; channel++)
      glow->intensity[cell][channel] = (float)sums[cell][channel] * share;
  }
}

// Cells keep their size and their places from frame to frame, so that shadows do not crawl.
static Grid medium_grid(const MatterSum *all, float cell_m) {
  enum { MARGIN_CELLS = 3, MOST_CELLS = 1 << 21 };
  for (;; cell_m *= 2) {
    Grid grid = {.cells_per_m = 1 / cell_m};
    float count = 1;
    for (int axis = 0; axis < 3; axis++) {
      const float first = floorf(all->low_m[axis] / cell_m) - MARGIN_CELLS,
                  cells = ceilf(all->high_m[axis] / cell_m) - first + MARGIN_CELLS + 1;
      grid.corner_m[axis] = first * cell_m;
      grid.cells[axis] = (int)clamp(cells, 2 * MARGIN_CELLS, MOST_CELLS);
      count *= (float)grid.cells[axis];
    }
    if (count <= MOST_CELLS) return grid;
  }
}

static bool casts_shadow(const Moment *moment, int layer) {
  return moment_shows(moment, layer) && moment->scene->layers[layer].shade.model == MODEL_SCATTER;
}

Medium matter_medium(MatterScratch *scratch, const Moment *moment, const Volumes *volumes) {
  static const int steps[] = {[QUALITY_DRAFT] = 8, [QUALITY_GOOD] = 18, [QUALITY_FINAL] = 40};
  Device *device = moment->device;
  MatterSum all = NOTHING;
  float cell_m = 0;
  for (int layer = 0; layer < moment->scene->layer_count; layer++) {
    if (!casts_shadow(moment, layer)) continue;
    const MatterSum tally = matter_tally(scratch, moment, volumes, layer);
    const float detail_m = moment->layers[layer].detail_m;
    tally_add(&all, &tally);
    cell_m = fmaxf(cell_m, detail_m > 0 ? 1.8f * detail_m
                                        : exp2f(roundf(log2f(0.5f * tally.radius_m + 1e-12f))));
  }
  if (!(all.blocking_m2 > 1e-20f)) return (Medium){0};
  MediumFill fill = {.grid = medium_grid(&all, cell_m)};
  const float per_m = fill.grid.cells_per_m, per_m2 = WHOLE_LAYER / all.blocking_m2;
  const size_t cells = round_up((size_t)grid_count(&fill.grid), WIDEST_LANES),
               margin = (size_t)fill.grid.cells[0] * (fill.grid.cells[1] + 1) + 1;
  int32_t *sums = device_reserve(device, &scratch->sums, (cells + 2 * margin) * sizeof *sums);
  fill.extinction_per_m =
      device_reserve(device, &scratch->extinction, (cells + WIDEST_LANES) * sizeof(float));
  if (!device_ok(device)) return (Medium){0};
  device_clear(device, sums, (cells + 2 * margin) * sizeof *sums);
  for (int layer = 0; layer < moment->scene->layer_count; layer++)
    if (casts_shadow(moment, layer))
      run_matter_deposit_smoke(
          device,
          &(MatterDeposit){source_of(moment, volumes, layer), fill.grid, sums + margin, 0, per_m2},
          moment->layers[layer].count);
  fill.sums = sums + margin;
  fill.per_m = per_m * per_m * per_m / per_m2;
  run_medium_fill(device, &fill, (int)cells);
  return (Medium){fill.grid, fill.extinction_per_m, steps[moment->quality]};
}

void matter_release(MatterScratch *scratch, Device *device) {
  device_release(device, &scratch->tallies);
  device_release(device, &scratch->sums);
  device_release(device, &scratch->extinction);
}
