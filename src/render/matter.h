// Where a layer's light and smoke are, gathered from its particles.
#pragma once
#include "render/volumes.h"

typedef struct {
  Buffer tallies, sums, extinction;
} MatterScratch;

// The sums over a whole layer; `radius_m` is its mean.
MatterSum matter_tally(MatterScratch *scratch, const Moment *moment, const Volumes *volumes,
                       int layer);

enum { GLOW_SIDE = 17, GLOW_CELLS = GLOW_SIDE * GLOW_SIDE * GLOW_SIDE };

// The intensity that leaves the layer from each cell, having been dimmed by the others.
typedef struct {
  Grid grid;
  float intensity[GLOW_CELLS][3];
} GlowGrid;

void matter_glow(MatterScratch *scratch, const Moment *moment, const Volumes *volumes, int layer,
                 const MatterSum *tally, GlowGrid *glow);
// All the `scatter` layers as one grid.
Medium matter_medium(MatterScratch *scratch, const Moment *moment, const Volumes *volumes);
void matter_release(MatterScratch *scratch, Device *device);
