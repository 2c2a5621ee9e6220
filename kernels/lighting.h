// Lamps, which stand for the fire and the scene's lights, and their way through smoke.
#pragma once
#include "matter.h"
#include "solid.h"

typedef enum { LAMP_FIRE, LAMP_POINT, LAMP_SUN, LAMP_SKY } LampKind;

typedef struct {
  float place[3];  // or for the sun and the sky, the way toward it
  float colour[3]; // intensity, or for those two irradiance
  float radius_m;  // over which its light is spread
  int kind;        // LampKind
} Lamp;

typedef struct {
  Grid grid;
  const float *extinction_per_m; // NULL if there is no smoke
  int steps;
} Medium;

typedef struct {
  const Lamp *lamps;
  int lamp_count;
  Medium medium;
  Solids solids;
} Lighting;

typedef struct {
  Vector way;   // a unit, toward the lamp
  Real reach_m; // to its near side
  Real share;   // of its colour that is the irradiance here
} Beam;

KERNEL Beam lamp_beam(const Lamp *lamp, Vector at) {
  Beam beam = {vector_of(lamp->place), real(FAR_AWAY), real(1)};
  if (lamp->kind >= LAMP_SUN) return beam;
  const Vector offset = subtract(beam.way, at);
  const Real squared = dot(offset, offset) + 1e-20f, distance_m = square_root(squared);
  const float spread = lamp->radius_m * lamp->radius_m;
  beam.way = scale(offset, 1.0f / distance_m);
  beam.reach_m = distance_m - lamp->radius_m;
  beam.share = 1.0f / square_root(squared * squared + spread * spread); // level inside the lamp
  return beam;
}

KERNEL void clip_to_slab(Real place, Real way, int cells, Real *enters, Real *leaves) {
  const Real inverse = safe_inverse(way), low = -place * inverse,
             high = ((float)(cells - 1) - place) * inverse;
  *enters = maximum(*enters, minimum(low, high));
  *leaves = minimum(*leaves, maximum(low, high));
}

// The optical depth along a beam. From inside, steps start short, as nearby smoke matters most.
LONG_KERNEL Real medium_depth(const Medium *medium, Vector from, const Beam *beam, Mask active) {
  if (!medium->extinction_per_m) return real(0);
  const Grid *grid = &medium->grid;
  const Vector start = grid_place(grid, from), way = scale(beam->way, real(grid->cells_per_m));
  Real enters = real(0), leaves = beam->reach_m;
  clip_to_slab(start.x, way.x, grid->cells[0], &enters, &leaves);
  clip_to_slab(start.y, way.y, grid->cells[1], &enters, &leaves);
  clip_to_slab(start.z, way.z, grid->cells[2], &enters, &leaves);
  active &= enters < leaves;
  if (!any_lane(active)) return real(0);
  const Real span_m = only(active, leaves - enters),
             bend = 0.8f / (1.0f + enters * (0.1f * grid->cells_per_m));
  Real depth = real(0);
  for (int step = 0; step < medium->steps; step++) {
    const float t = ((float)step + 0.5f) / (float)medium->steps;
    const Real along_m = only(active, enters) + span_m * (t + bend * (t * t - t));
    depth += grid_read(grid, medium->extinction_per_m, add_scaled(start, way, along_m)) *
             (1.0f + bend * (2 * t - 1));
  }
  return depth * span_m / (float)medium->steps;
}

typedef struct {
  Particles particles;
  float origin_m[3];
  Lighting lighting;
  float eye_m[3];
  float albedo[3], forward, bounce;
  float *lit[3]; // out: the R, G and B that each particle scatters toward the eye
} SmokeLight;

// Light that has scattered many times leaks deeper, and has lost its direction.
KERNEL void smoke_light(const SmokeLight *job, int first) {
  const Lighting *lighting = &job->lighting;
  const Vector at =
      add(channel_load_vector(&job->particles, CHANNEL_X, first), vector_of(job->origin_m));
  const Vector view = normalise(subtract(at, vector_of(job->eye_m)));
  const Mask live = first + lane_index() < job->particles.count;
  const float g = job->forward;
  Vector sum = vector(real(0), real(0), real(0));
  for (int index = 0; index < lighting->lamp_count; index++) {
    const Lamp *lamp = &lighting->lamps[index];
    const Beam beam = lamp_beam(lamp, at);
    const bool sharp = lamp->kind == LAMP_SUN || lamp->kind == LAMP_POINT;
    const Mask lit =
        sharp ? solids_pass(&lighting->solids, at, beam.way, beam.reach_m, live) : live;
    const Real depth = medium_depth(&lighting->medium, at, &beam, lit),
               direct = exponential(-depth);
    const Real lobe = 1 + g * g - 2 * g * dot(view, beam.way);
    const Real phase = lamp->kind == LAMP_SKY ? real(1) : (1 - g * g) / (lobe * square_root(lobe));
    const Real diffuse =
        job->bounce * (8.0f * exponential(-0.35f * depth) + 1.2f / (1.0f + 0.15f * depth));
    sum = add_scaled(sum, vector_of(lamp->colour),
                     only(lit, beam.share * (direct * phase + diffuse)));
  }
  sum = multiply(sum, scale(vector_of(job->albedo), real(0.5f / TWO_PI)));
  store(job->lit[0] + first, sum.x), store(job->lit[1] + first, sum.y),
      store(job->lit[2] + first, sum.z);
}
