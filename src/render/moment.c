#include "render/moment.h"

Shutter moment_shutter(const Moment *moment, double seconds) {
  const Camera *now = &moment->camera, before = camera_at(moment->scene, moment->time_s - seconds);
  Shutter shutter = {.seconds = (float)seconds};
  camera_locate(&before, now->eye_m, shutter.shift_m);
  for (int row = 0; row < 3; row++) {
    const float zoom = row < 2 ? before.view.focal_px / now->view.focal_px : 1;
    shutter.shift_m[row] *= zoom;
    for (int column = 0; column < 3; column++)
      shutter.turn[row][column] =
          zoom * dot(vector_of(before.view.axes[row]), vector_of(now->view.axes[column]));
  }
  return shutter;
}

void moment_set(Moment *moment, int frame, const Particles *layers) {
  const Scene *scene = moment->scene;
  moment->layers = layers;
  moment->time_s = scene_time_s(scene, frame);
  moment->frame_s = moment->time_s - scene_time_s(scene, frame - 1);
  moment->film = POSED(FilmSettings, scene->tracks, &scene->film, moment->time_s);
  const CameraSettings *settings = &moment->settings;
  moment->settings = scene_camera(scene, moment->time_s);
  moment->camera = camera_at(scene, moment->time_s);
  moment->camera_moves = settings->orbit_degrees_per_s != 0 ||
                         tracks_find(scene->tracks, &scene->camera, sizeof scene->camera);

  const double seconds = settings->shutter_degrees / 360 * moment->frame_s;
  moment->shutter = settings->motion_blur && moment->camera_moves
                        ? moment_shutter(moment, seconds)
                        : (Shutter){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}, (float)seconds};
  float target_m[3];
  camera_locate(&moment->camera, settings->look_at_m, target_m);
  const View *view = &moment->camera.view;
  moment->lens =
      (Lens){(float)settings->aperture_m / 2 * view->focal_px,
             fmaxf(isnan(settings->focus_m) ? target_m[2] : (float)settings->focus_m, 1e-9f),
             view->parallel};
}

Projection moment_projection(const Moment *moment, int index) {
  const Layer *layer = &moment->scene->layers[index];
  Projection projection = {.particles = moment->layers[index],
                           .view = moment->camera.view,
                           .thinning_m = (float)layer->thinning_m,
                           .least_share = (float)layer->least_share,
                           .shutter = moment->shutter,
                           .lens = moment->lens};
  camera_locate(&moment->camera, projection.particles.origin_m, projection.origin_m);
  return projection;
}
