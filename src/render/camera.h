#pragma once
#include "model/settings.h"
#include "view.h"

// A View, with what is needed to place things in it to double precision.
typedef struct {
  View view;
  double eye_m[3], axes[3][3];
} Camera;

Camera camera_create(const CameraSettings *settings, const int size_px[2], double time_s);
// With its keyframes.
Camera camera_at(const Scene *scene, double time_s);
void camera_locate(const Camera *camera, const double world_m[3], float in_view_m[3]);
