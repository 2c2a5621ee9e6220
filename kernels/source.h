// Where parcels are born, and how fire spreads over that place and burns out.
#pragma once
#include "air.h"
#include "solid.h"
#include "swarm.h"

// A source is a list of sites in its own space. Any run of them lies evenly over it; purely random
// places would give lumps.
enum { SITE_POSITION, SITE_NORMAL = 3, SITE_RIM = 6, SITE_ROWS }; // the rim is 1, the middle 0

typedef struct {
  uint32_t key;
  float per_m, time, level, strength;
} Patches;

KERNEL Real patch_noise(const Patches *patches, Vector own, Real rim) {
  const Vector at = scale(own, real(patches->per_m));
  const Bits key = bits_of(patches->key);
  // Patches grow scarce toward the rim, which leaves it ragged.
  return lattice_noise(key, vector(at.x + 0.4f * at.z, at.y - 0.3f * at.z, at.z + patches->time)) +
         0.6f * lattice_noise(key + 1u, scale(vector(at.x + 0.6f * at.y, at.y - 0.6f * at.x,
                                                     at.z - 0.9f * patches->time + 0.3f),
                                              real(1.9f))) -
         0.3f * rim * rim;
}

KERNEL Real patch_share(const Patches *patches, Real noise, Real rim) {
  return blend(real(1), smoothstep(2.0f * (noise - patches->level)), real(patches->strength)) *
         smoothstep(6.0f * (1.0f - rim));
}

#define UNLIT_S 1e30f
enum { BED_CELL, BED_LIT, BED_EXPOSURE, BED_ROWS };

// The cells of a grid, in the source's own space, that hold fuel.
typedef struct {
  Grid grid;
  Rows rows;
  float *lit_s; // for every cell of the grid; NULL if the whole source burns alike
  float time_s, step_s;
  float rise_s, duration_s;
  float crossing_s; // for flame to creep over one cell, on the level
  float catch_s;    // for fuel to catch when bathed in flame
  float up[3];
  Pose pose;
  AirField air;
  Particles frame; // out: a particle of no density for each cell, from `first_mark` on
  int first_mark;
} FuelBed;

// How strongly fuel burns that was lit `since_s` ago.
KERNEL Real bed_vigour(const FuelBed *bed, Real since_s) {
  return smoothstep(since_s / bed->rise_s) *
         smoothstep((bed->duration_s - since_s) / fmaxf(0.4f * bed->duration_s, 1e-6f));
}

KERNEL Whole bed_cell(const FuelBed *bed, int first) {
  return to_whole(row_load(&bed->rows, BED_CELL, first));
}

// Flame creeps from cell to cell, four times as fast upward. It also catches from hot gas, and
// from embers that have landed.
KERNEL void bed_spread(const FuelBed *bed, int first) {
  const Whole cell = bed_cell(bed, first);
  Real lit_s = row_load(&bed->rows, BED_LIT, first);
  const Real delay = 0.8f + 1.2f * random_unit((Bits)cell, 0); // the quickest way has a mean near 1
  for (int near = 0; near < 27; near++) {
    const int x = near % 3 - 1, y = near / 3 % 3 - 1, z = near / 9 - 1;
    const float cells = sqrtf((float)(x * x + y * y + z * z));
    const float below = -((float)x * bed->up[0] + (float)y * bed->up[1] + (float)z * bed->up[2]);
    if (near == 13) continue;
    const Real from_s =
        gather(bed->lit_s, cell + ((z * bed->grid.cells[1] + y) * bed->grid.cells[0] + x));
    lit_s = minimum(lit_s,
                    from_s + delay * (bed->crossing_s * cells / (1 + 3 * fmaxf(below / cells, 0))));
  }
  const AirField *air = &bed->air;
  const Vector place = grid_place(
      &air->grid,
      pose_place(&bed->pose, grid_position_m(&bed->grid, grid_place_of(&bed->grid, cell))));
  const Real exposure =
      row_load(&bed->rows, BED_EXPOSURE, first) +
      maximum_of(grid_read(&air->grid, air->warmth, place) - 1.0f, 0) * bed->step_s;
  const Mask sparked = gather_whole(air->sparks, grid_nearest(&air->grid, place)) >= air->step - 1;
  row_store(&bed->rows, BED_EXPOSURE, first, exposure);
  row_store(&bed->rows, BED_LIT, first,
            choose(sparked | (exposure > bed->catch_s), minimum_of(lit_s, bed->time_s), lit_s));
}

KERNEL void bed_settle(const FuelBed *bed, int index) {
  const float *row = bed->rows.values + index;
  bed->lit_s[(int)row[BED_CELL * bed->rows.stride]] = row[BED_LIT * bed->rows.stride];
}

// The renderer chars the object by these: the cell's number, and how much of it has burnt.
KERNEL void bed_publish(const FuelBed *bed, int index) {
  const float *row = bed->rows.values + index;
  const int mark = bed->first_mark + index;
  for (int channel = 0; channel < CHANNEL_COUNT; channel++)
    if (bed->frame.values[channel]) bed->frame.values[channel][mark] = 0;
  if (index >= bed->rows.count) return; // the padding, which vectors read too
  const float span_s = fminf(bed->duration_s, 20 * bed->rise_s);
  const float burnt = (bed->time_s - row[BED_LIT * bed->rows.stride]) / span_s;
  bed->frame.values[CHANNEL_ID][mark] = row[BED_CELL * bed->rows.stride];
  bed->frame.values[CHANNEL_SPENT][mark] =
      fminf(fmaxf(burnt, 0),
            bed->duration_s > span_s ? 0.8f + 0.2f * burnt * span_s / bed->duration_s : 3);
}
