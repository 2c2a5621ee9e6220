#include "render/camera.h"

static void make_unit(double v[3]) {
  const double size = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  for (int axis = 0; axis < 3; axis++) v[axis] /= size;
}

Camera camera_create(const CameraSettings *settings, const int size_px[2], double time_s) {
  Camera camera = {.view = {.parallel = settings->projection == VIEW_ORTHOGRAPHIC,
                            .near_m = (float)settings->near_m,
                            .far_m = (float)settings->far_m,
                            .width_px = size_px[0],
                            .height_px = size_px[1]}};
  double *right = camera.axes[0], *down = camera.axes[1], *forward = camera.axes[2];
  const double *eye = settings->eye_m, *target = settings->look_at_m;
  const double x = target[0] - eye[0], y = target[1] - eye[1],
               turn = settings->orbit_degrees_per_s * time_s * M_PI / 180;
  forward[0] = x * cos(turn) - y * sin(turn);
  forward[1] = x * sin(turn) + y * cos(turn);
  forward[2] = target[2] - eye[2];
  for (int axis = 0; axis < 3; axis++) camera.eye_m[axis] = target[axis] - forward[axis];
  double height = 2 * tan(settings->fov_degrees * M_PI / 360);
  if (camera.view.parallel)
    height =
        isnan(settings->extent_m) ? height * hypot(hypot(x, y), forward[2]) : settings->extent_m;
  camera.view.focal_px = (float)(size_px[1] / height);
  make_unit(forward);
  // Level with the ground. Looking straight up or down, x is to the right.
  const bool vertical = hypot(forward[0], forward[1]) < 1e-12;
  right[0] = vertical ? 1 : forward[1];
  right[1] = vertical ? 0 : -forward[0];
  make_unit(right);
  for (int axis = 0; axis < 3; axis++) {
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    down[axis] = forward[next] * right[last] - forward[last] * right[next];
  }
  const double roll = settings->roll_degrees * M_PI / 180;
  for (int axis = 0; axis < 3; axis++) {
    const double level = right[axis];
    right[axis] = level * cos(roll) - down[axis] * sin(roll);
    down[axis] = level * sin(roll) + down[axis] * cos(roll);
  }
  for (int entry = 0; entry < 9; entry++)
    camera.view.axes[entry / 3][entry % 3] = (float)camera.axes[entry / 3][entry % 3];
  return camera;
}

Camera camera_at(const Scene *scene, double time_s) {
  const CameraSettings settings = scene_camera(scene, time_s);
  return camera_create(&settings, scene->size_px, time_s);
}

void camera_locate(const Camera *camera, const double world_m[3], float in_view_m[3]) {
  for (int row = 0; row < 3; row++) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
      sum += camera->axes[row][axis] * (world_m[axis] - camera->eye_m[axis]);
    in_view_m[row] = (float)sum;
  }
}
