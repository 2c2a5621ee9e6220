#include "render/camera.h"

static void make_unit(double v[3]) {
  const double size = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  for (int axis = 0; axis < 3; axis++) v[axis] /= size;
}

Camera camera_create(const CameraSettings *settings, const int size_px[2]) {
  Camera camera = {.view = {.width_px = size_px[0], .height_px = size_px[1]}};
  camera.view.focal_px = (float)(0.5 * size_px[1] / tan(settings->fov_degrees * M_PI / 360));
  double *right = camera.axes[0], *down = camera.axes[1], *forward = camera.axes[2];
  for (int axis = 0; axis < 3; axis++) {
    camera.eye_m[axis] = settings->eye_m[axis];
    forward[axis] = settings->look_at_m[axis] - settings->eye_m[axis];
  }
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
  for (int entry = 0; entry < 9; entry++)
    camera.view.axes[entry / 3][entry % 3] = (float)camera.axes[entry / 3][entry % 3];
  return camera;
}

void camera_locate(const Camera *camera, const double world_m[3], float in_view_m[3]) {
  for (int row = 0; row < 3; row++) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
      sum += camera->axes[row][axis] * (world_m[axis] - camera->eye_m[axis]);
    in_view_m[row] = (float)sum;
  }
}
