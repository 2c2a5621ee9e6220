// How much light each particle gives and blocks, summed over a layer and over the cells of a grid.
#pragma once
#include "flat.h"
#include "grid.h"
#include "slab.h"

typedef struct {
  Particles particles;
  const Shader *shader;
  bool flat;
  float origin_m[3];
  float size, opacity; // of a flat style
} MatterSource;

typedef struct {
  Vector position, intensity;
  Real radius_m, blocking_m2;
} Matter;

// A metre of sheet goes with about this much fuel at the sheet's density. It is fitted to the light
// that `flame-flow` gives in a picture.
#define SHEET_PER_FUEL 0.06f

LONG_KERNEL Matter matter_load(const MatterSource *source, int first) {
  const Particles *particles = &source->particles;
  const Shader *shader = source->shader;
  const Real density = only(first + lane_index() < particles->count,
                            channel_load(particles, CHANNEL_DENSITY, first));
  Matter matter;
  matter.position =
      add(channel_load_vector(particles, CHANNEL_X, first), vector_of(source->origin_m));
  matter.radius_m = particle_radius_m(particles, first);
  const Real cube_m3 = particles->values[CHANNEL_SHAPE_XX]
                           ? absolute(channel_load(particles, CHANNEL_SHAPE_XX, first) *
                                      channel_load(particles, CHANNEL_SHAPE_YY, first) *
                                      channel_load(particles, CHANNEL_SHAPE_ZZ, first))
                           : matter.radius_m * matter.radius_m * matter.radius_m;
  const Real mass_m3 =
      density * cube_m3 *
      (shader->falloff_degree == BIWEIGHT_DEGREE ? 16 * TWO_PI / 105 : 2 * TWO_PI / 15);
  const Real alpha = channel_load(particles, CHANNEL_ALPHA, first);
  Real glowing; // an area, or for a flame a volume
  if (source->flat) {
    glowing = minimum_of(density * alpha * source->opacity, 1) *
              (0.5f * TWO_PI * source->size * source->size) * matter.radius_m * matter.radius_m;
    if (shader->model == MODEL_FLAME) glowing *= matter.radius_m;
    matter.blocking_m2 = real(0);
  } else if (shader->model == MODEL_FLAME) {
    glowing = minimum(mass_m3 * (SHEET_PER_FUEL * shader->per_sheet_density), 1.5f * cube_m3);
    matter.blocking_m2 = glowing * shader->extinction_per_m;
  } else {
    glowing = matter.blocking_m2 =
        mass_m3 * shader->extinction_per_m * (takes_alpha(shader->model) ? alpha : real(1));
  }
  matter.intensity =
      scale(shader->model == MODEL_COLOUR
                ? channel_load_vector(particles, CHANNEL_RED, first)
                : temperature_colour(shader, channel_load(particles, CHANNEL_TEMPERATURE, first)),
            glowing);
  return matter;
}

enum { TALLY_PARTICLES = 512 };

typedef struct {
  float low_m[3], high_m[3];
  float light, blocking_m2; // the first is the sum of R, G and B
  float radius_m;           // times both of those together
} MatterSum;

typedef struct {
  MatterSource source;
  MatterSum *tallies;
} MatterSurvey;

KERNEL void matter_survey(const MatterSurvey *job, int index) {
  Vector low = vector(real(FAR_AWAY), real(FAR_AWAY), real(FAR_AWAY)), high = scale(low, real(-1));
  Real light = real(0), blocking = real(0), radius = real(0);
  for (int first = index * TALLY_PARTICLES;
       first < (index + 1) * TALLY_PARTICLES && first < job->source.particles.count;
       first += LANES) {
    const Matter matter = matter_load(&job->source, first);
    const Real own = matter.intensity.x + matter.intensity.y + matter.intensity.z;
    const Mask counts = own + matter.blocking_m2 > 0.0f;
    const Vector at = matter.position;
    low = choose_vector(
        counts, vector(minimum(low.x, at.x), minimum(low.y, at.y), minimum(low.z, at.z)), low);
    high = choose_vector(
        counts, vector(maximum(high.x, at.x), maximum(high.y, at.y), maximum(high.z, at.z)), high);
    light += only(counts, own);
    blocking += only(counts, matter.blocking_m2);
    radius += only(counts, matter.radius_m * (own + matter.blocking_m2));
  }
  const MatterSum tally = {{least_lane(low.x), least_lane(low.y), least_lane(low.z)},
                           {-least_lane(-high.x), -least_lane(-high.y), -least_lane(-high.z)},
                           lane_sum(light),
                           lane_sum(blocking),
                           lane_sum(radius)};
  job->tallies[index] = tally;
}

// Sums are integers, scaled so that a whole layer fits.
#define WHOLE_LAYER 1e9f

typedef struct {
  MatterSource source;
  Grid grid;
  int32_t *sums;
  float per_light, per_m2;
} MatterDeposit;

// Four sums a cell: R, G, B and what it blocks.
KERNEL void matter_deposit_glow(const MatterDeposit *job, int first) {
  const Matter matter = matter_load(&job->source, first);
  const Whole cell = 4 * grid_nearest(&job->grid, grid_place(&job->grid, matter.position));
  const Real amounts[4] = {matter.intensity.x * job->per_light, matter.intensity.y * job->per_light,
                           matter.intensity.z * job->per_light, matter.blocking_m2 * job->per_m2};
  UNROLL
  for (int sum = 0; sum < 4; sum++)
    scatter_add(job->sums + sum, cell, to_whole(amounts[sum] + 0.5f), amounts[sum] > 0.0f);
}

// Shared between eight cells, so that shadows glide as the smoke moves.
KERNEL void matter_deposit_smoke(const MatterDeposit *job, int first) {
  const Matter matter = matter_load(&job->source, first);
  Vector past;
  const Whole cell = grid_corner(&job->grid, grid_place(&job->grid, matter.position), &past);
  for (int corner = 0; corner < 8; corner++) {
    const int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
    const Real amount = matter.blocking_m2 * job->per_m2 * (x ? past.x : 1.0f - past.x) *
                        (y ? past.y : 1.0f - past.y) * (z ? past.z : 1.0f - past.z);
    scatter_add(job->sums + ((z * job->grid.cells[1] + y) * job->grid.cells[0] + x), cell,
                to_whole(amount + 0.5f), amount > 0.0f);
  }
}

typedef struct {
  Grid grid;
  const int32_t *sums;
  float *extinction_per_m;
  float per_m; // of one unit of a sum
} MediumFill;

KERNEL void medium_fill(const MediumFill *job, int cell) {
  store(job->extinction_per_m + cell, grid_smoothed(&job->grid, job->sums, cell) * job->per_m);
}
