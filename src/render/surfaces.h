// The picture of a frame's objects, and the depths at which they hide the volumes.
#pragma once
#include "render/lamps.h"
#include "shapes/solids.h"

// Starts zeroed but for `solids`.
typedef struct {
  SolidSet solids;
  SurfaceJob job; // its image has no values until something is drawn
  Buffer list, coals, planes, knots, rough_knots, scorches[MAX_OBJECTS];
} Surfaces;

// Puts each solid where it is, with its `later` pose where it was so many seconds before.
void surfaces_pose(Surfaces *surfaces, const Moment *moment, double seconds);
void surfaces_draw(Surfaces *surfaces, const Moment *moment, const Lamps *lamps,
                   Planes plate_depth);
void surfaces_release(Surfaces *surfaces, Device *device);
