// Turns a frame's fire, coals and lights into lamps: many for the objects, and fewer for the smoke.
#pragma once
#include "render/matter.h"

enum { MAX_LAMPS = 1024 };

typedef struct {
  Lamp lamps[MAX_LAMPS];
  int count;
  Buffer there;
} LampList;

typedef struct {
  LampList for_surfaces, for_smoke;
  Lighting surfaces, smoke; // their solids are left to the caller
  Lamp heart;               // all the fire's lamps as one
  MatterScratch scratch;
  GlowGrid glow;
} Lamps;

void lamps_gather(Lamps *lamps, const Moment *moment, const Volumes *volumes);
void lamps_release(Lamps *lamps, Device *device);
