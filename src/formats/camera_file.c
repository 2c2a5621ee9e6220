#include "base/text.h"
#include "formats/camera_poses.h"
#include "render/camera.h"

#include <stdlib.h>

static double dot_product(const double *a, const double *b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void to_z_up(double vector[3]) {
  const double up = vector[1];
  vector[1] = -vector[2];
  vector[2] = up;
}

// Changes `camera` to the pose. The point looked at is as far off as `subject`, so that an
// automatic focus stays on that. False if the pose is degenerate.
static bool take_pose(Pose pose, CameraFileSettings settings, const double subject_m[3],
                      CameraSettings *camera) {
  if (settings.up == UP_Y) to_z_up(pose.eye), to_z_up(pose.forward), to_z_up(pose.right);
  double offset_m[3];
  for (int axis = 0; axis < 3; axis++) {
    camera->eye_m[axis] = settings.scale * pose.eye[axis];
    offset_m[axis] = subject_m[axis] - camera->eye_m[axis];
  }
  const double reach = fmax(sqrt(dot_product(offset_m, offset_m)), 0.1) /
                       sqrt(dot_product(pose.forward, pose.forward));
  for (int axis = 0; axis < 3; axis++)
    camera->look_at_m[axis] = camera->eye_m[axis] + reach * pose.forward[axis];
  if (pose.fov_degrees) camera->fov_degrees = pose.fov_degrees;
  const double before = camera->roll_degrees;
  camera->roll_degrees = 0;
  const Camera level = camera_create(camera, (int[]){1, 1}, 0);
  const double roll =
      atan2(-dot_product(pose.right, level.axes[1]), dot_product(pose.right, level.axes[0]));
  camera->roll_degrees = before + remainder(roll * 180 / M_PI - before, 360);
  return isfinite(roll) && dot_product(offset_m, offset_m) < 1e24 && camera->fov_degrees >= 0.001 &&
         camera->fov_degrees <= 175;
}

static bool add_tracks(Scene *scene, const Poses *poses, CameraFileSettings settings,
                       Error *error) {
  CameraSettings *camera = &scene->camera, posed = *camera;
  double subject_m[3] = {0};
  if (!isnan(camera->look_at_m[0])) memcpy(subject_m, camera->look_at_m, sizeof subject_m);
  double *const fields[] = {camera->eye_m, camera->look_at_m, &camera->roll_degrees,
                            &camera->fov_degrees};
  const double *const values[] = {posed.eye_m, posed.look_at_m, &posed.roll_degrees,
                                  &posed.fov_degrees};
  const int count = poses->poses[0].fov_degrees ? 4 : 3;
  Track *tracks[4];
  for (int index = 0; index < count; index++) {
    tracks[index] =
        track_add(&scene->tracks, fields[index], index < 2 ? 3 : 1, poses->count, error);
    if (!tracks[index]) return false;
    tracks[index]->ease = EASE_LINEAR;
  }
  posed.roll_degrees = 0;
  for (int key = 0; key < poses->count; key++) {
    const double frame = poses->poses[key].frame, whole = floor(frame);
    if (!take_pose(poses->poses[key], settings, subject_m, &posed))
      return REJECT(error, "%s: at frame %g the camera is out of range, or has no direction",
                    camera->file, frame);
    for (int index = 0; index < count; index++) {
      Keyframe *to = &tracks[index]->keys[key];
      to->time_s = scene_time_s(scene, (int)whole) + (frame - whole) * scene_time_s(scene, 2);
      memcpy(to->value, values[index], (size_t)tracks[index]->width * sizeof(double));
    }
  }
  for (int index = 0; index < count; index++) track_value(tracks[index], 0, fields[index]);
  if (poses->extent > 0) {
    camera->projection = VIEW_ORTHOGRAPHIC;
    camera->extent_m = poses->extent * settings.scale;
  }
  return true;
}

bool camera_file_read(Scene *scene, CameraFileSettings settings, Error *error) {
  const char *path = scene->camera.file;
  const int kind = text_choice(".chan|.gltf|.glb", path_extension(path));
  if (kind < 0) return REJECT(error, "%s: a camera file is a .chan, .gltf or .glb", path);
  if (kind > 0) settings.up = UP_Y;
  Mapping file;
  Poses poses = {0};
  const bool ok = file_map(path, &file, error) &&
                  (kind ? gltf_camera_read(path, scene->fps, &poses, error)
                        : chan_parse(path, &file, settings.order, &poses, error)) &&
                  add_tracks(scene, &poses, settings, error);
  free(poses.poses);
  file_unmap(&file);
  return ok;
}
