// Keeps a scene's objects on a device, where rays can meet them.
#pragma once
#include "device.h"

typedef struct {
  Solids solids; // for kernels
  Solid posed[MAX_OBJECTS];
  bool moving;
  Buffer list, facets[MAX_OBJECTS], boxes[MAX_OBJECTS];
} SolidSet;

// Takes the objects that collide, or else those that are visible. `set` starts zeroed.
void solids_start(SolidSet *set, Device *device, const Scene *scene, bool colliders);
// Places them at two times.
void solids_pose(SolidSet *set, Device *device, const Scene *scene, double time_s, double later_s);
void solids_release(SolidSet *set, Device *device);

Pose object_pose(const Scene *scene, const Object *object, double time_s);
// Its z axis lies along `direction`; upright if that is zero.
Pose aimed_pose(const double centre_m[3], const double direction[3]);
// No point of the object moves faster.
double object_top_speed(const Scene *scene, const Object *object);
// The grid on which fire spreads over what lies within a box.
Grid fuel_grid(const float low_m[3], const float high_m[3]);
