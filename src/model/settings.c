#include "model/settings.h"

#include <math.h>
#include <stdlib.h>

double scene_time_s(const Scene *scene, int frame) {
  const Track *speed = tracks_find(scene->tracks, &scene->speed, sizeof scene->speed);
  if (!speed || frame < 1) return (frame - 1) / scene->fps * scene->speed;
  double time_s = 0, now;
  for (int passed = 1; passed < frame; passed++) {
    track_value(speed, time_s, &now);
    time_s += now / scene->fps;
  }
  return time_s;
}

CameraSettings scene_camera(const Scene *scene, double time_s) {
  return POSED(CameraSettings, scene->tracks, &scene->camera, time_s);
}

bool scene_take_camera(Scene *to, const Scene *from, Error *error) {
  to->camera = from->camera;
  return tracks_copy(&to->tracks, &to->camera, from->tracks, &from->camera, sizeof to->camera,
                     error);
}

void shade_settle(Shade *shade) {
  if (isnan(shade->extinction_per_m)) shade->extinction_per_m = 4;
  if (isnan(shade->brightness_per_m)) shade->brightness_per_m = 22;
  if (isnan(shade->reference_k)) shade->reference_k = 1800;
  if (isnan(shade->sheet_density)) shade->sheet_density = 0.3;
  if (isnan(shade->blue_k)) shade->blue_k = 0;
}

const Object *scene_object(const Scene *scene, const char *name) {
  for (int index = 0; index < scene->object_count; index++)
    if (strcmp(scene->objects[index].name, name) == 0) return &scene->objects[index];
  return NULL;
}

void scene_free(Scene *scene) {
  if (!scene) return;
  for (int index = 0; index < scene->layer_count; index++) {
    free(scene->layers[index].settings);
    free(scene->layers[index].style.image);
  }
  for (int index = 0; index < scene->object_count; index++) {
    free(scene->objects[index].mesh.facets);
    free(scene->objects[index].mesh.boxes);
  }
  tracks_free(scene->tracks);
  free(scene);
}
