// Prints a row for each frame of a scene: the time, the height of the visible flame, the mean
// upward speed over the bed half its diameter up, and the upward speed on the axis at each of some
// heights.
//
// plume_probe SCENE.yaml HEIGHT_M...   The scene's camera must be orthographic, with the ground at
// the bottom of the picture.
#include "pipeline/shot.h"
#include "scene/scene.h"
#include "sim/simulation.h"
#include "sim/source.h"

#include <stdlib.h>

static void ignore_note(void *context, const char *text) { (void)context, (void)text; }

// The top of the highest row with a pixel that is plainly lit.
static double flame_height_m(const Scene *scene, const Image *image) {
  const int lit_code = 40;
  for (int row = 0; row < image->height_px; row++)
    for (size_t column = 0; column < (size_t)image->width_px; column++)
      if (image->pixels[row * image->row_bytes + 4 * column] >= lit_code)
        return scene->camera.extent_m * (image->height_px - row) / image->height_px;
  return 0;
}

static double mean_rise_m_per_s(const AirField *air, float radius_m) {
  enum { POINTS = 200 };
  double sum = 0;
  for (int point = 0; point < POINTS; point++) {
    const Phase around = phase_of(0.381966f * (float)point);
    const float out_m = radius_m * sqrtf(((float)point + 0.5f) / POINTS);
    sum += air_sample(air, vector(out_m * around.cosine, out_m * around.sine, radius_m)).velocity.z;
  }
  return sum / POINTS;
}

static bool probe_frame(Shot *shot, int number, Picture *picture, char **heights, Error *error) {
  Frame frame = {.number = number};
  const bool ok =
      shot_particles(shot, &frame, error) && shot_render(shot, &frame, picture, 1, error);
  frame_release(shot, &frame);
  if (!ok) return false;
  printf("%.4f %.4f", scene_time_s(shot->scene, number),
         flame_height_m(shot->scene, &picture->image));
  const AirField *air = &simulation_air(shot->simulation)->field;
  printf(" %.4f",
         mean_rise_m_per_s(
             air, (float)((const SourceSettings *)shot->scene->layers->settings)->radius_m));
  for (; *heights; heights++)
    printf(" %.4f", air_sample(air, vector(0, 0, strtof(*heights, NULL))).velocity.z);
  return puts("") >= 0;
}

int main(int count, char **arguments) {
  Error error = {0};
  Scene *scene = count > 1 ? scene_load(arguments[1], NULL, 0, &error) : NULL;
  Pool *pool = scene ? pool_create(0, &error) : NULL;
  const ShotSettings settings = {
      .quality = QUALITY_DRAFT, .device = DEVICE_CPU, .reporter = {.note = ignore_note}};
  Shot shot = {0};
  Picture picture = {.image.format = {.depth_bits = 8}};
  bool ok = pool && shot_open(&shot, scene, &settings, pool, &error);
  for (int frame = 1; ok && frame <= scene->frames; frame++)
    ok = probe_frame(&shot, frame, &picture, arguments + 2, &error);
  if (!ok)
    fprintf(stderr, "%s\n", count > 1 ? error.message : "plume_probe SCENE.yaml HEIGHT_M...");
  picture_release(shot.rendering, &picture);
  shot_close(&shot);
  pool_destroy(pool);
  scene_free(scene);
  return !ok;
}
