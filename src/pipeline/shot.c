#include "pipeline/shot.h"

#include "base/memory.h"
#include "pipeline/assets.h"
#include "pipeline/fitting.h"
#include "pipeline/imports.h"
#include "sim/simulation.h"

// The choice is made once: a GPU that fails later stops the run.
static bool open_devices(Shot *shot, Error *error) {
  const ShotSettings *settings = &shot->settings;
  if (settings->device == DEVICE_CUDA || (settings->device == DEVICE_AUTO && !settings->lanes))
    shot->rendering = cuda_device_create(settings->device == DEVICE_CUDA ? error : &(Error){0});
  shot->on_cuda = shot->rendering != NULL;
  Device **devices[] = {&shot->rendering, &shot->simulating, &shot->fetching};
  for (int index = shot->on_cuda; index < COUNT_OF(devices) && !error->status; index++)
    *devices[index] = shot->on_cuda ? cuda_device_create(error)
                                    : cpu_device_create(shot->pool, settings->lanes, error);
  return !error->status;
}

bool shot_open(Shot *shot, Scene *scene, const ShotSettings *settings, Pool *pool, Error *error) {
  *shot = (Shot){.scene = scene, .settings = *settings, .pool = pool};
  if (!assets_load(scene, error)) return false;
  shot->cache = cache_open(scene, settings->cache_folder);
  return scene_fit(scene, &settings->reporter, error) && open_devices(shot, error);
}

void shot_close(Shot *shot) {
  renderer_destroy(shot->renderer);
  simulation_destroy(shot->simulation);
  device_destroy(shot->simulating);
  device_destroy(shot->rendering);
  device_destroy(shot->fetching);
  *shot = (Shot){0};
}

bool shot_import(const Shot *shot, Frame *frame, Error *error) {
  pool_charge(shot->pool, STAGE_READ);
  for (int index = 0; index < shot->scene->layer_count; index++) {
    const Layer *layer = &shot->scene->layers[index];
    if (!layer_is_simulated(layer) &&
        !import_read(layer, frame->number, &frame->layers[index], error))
      return false;
  }
  return true;
}

void shot_read_cache(const Shot *shot, Frame *frame) {
  pool_charge(shot->pool, STAGE_READ);
  const CacheResult result =
      shot->cache.folder ? cache_read(&shot->cache, frame->number, frame->layers) : CACHE_ABSENT;
  frame->cached = result == CACHE_FOUND;
  if (result != CACHE_DAMAGED) return;
  char path[PATH_CAPACITY];
  cache_path(&shot->cache, frame->number, path);
  report_note(&shot->settings.reporter, "%s is damaged: simulating it again", path);
}

bool shot_simulate(Shot *shot, Frame *frame, Error *error) {
  pool_charge(shot->pool, STAGE_SIMULATE);
  if (frame->cached || !shot->cache.layer_count) return true;
  if (!shot->simulation) shot->simulation = simulation_create(shot->scene, shot->simulating, error);
  if (!shot->simulation || !simulation_frame(shot->simulation, frame->number, frame->layers, error))
    return false;
  for (int index = 0; shot->cache.folder && index < shot->scene->layer_count; index++)
    device_move_particles(shot->simulating, &frame->layers[index], false);
  return device_finish(shot->simulating, error);
}

bool shot_write_cache(const Shot *shot, Frame *frame, Error *error) {
  pool_charge(shot->pool, STAGE_ENCODE);
  return frame->cached || !shot->cache.folder ||
         cache_write(&shot->cache, frame->number, frame->layers, error);
}

bool shot_render(Shot *shot, Frame *frame, Picture *pictures, int count, Error *error) {
  pool_charge(shot->pool, STAGE_TREE);
  if (!shot->renderer)
    shot->renderer =
        renderer_create(shot->scene, shot->settings.quality, shot->rendering, shot->pool, error);
  bool ok = shot->renderer &&
            renderer_build_trees(shot->renderer, frame->number, frame->layers, error) &&
            renderer_march(shot->renderer, error);
  for (int index = 0; ok && index < count; index++)
    ok = renderer_develop(shot->renderer, &pictures[index], error);
  return ok;
}

bool shot_fetch(Shot *shot, Picture *pictures, int count, Error *error) {
  pool_charge(shot->pool, STAGE_FILM);
  for (int index = 0; index < count; index++)
    if (!picture_fetch(shot->fetching, &pictures[index], error)) return false;
  return true;
}

bool shot_particles(Shot *shot, Frame *frame, Error *error) {
  if (!shot_import(shot, frame, error)) return false;
  shot_read_cache(shot, frame);
  return shot_simulate(shot, frame, error) && shot_write_cache(shot, frame, error);
}

long long frame_particle_count(const Frame *frame) {
  long long count = 0;
  for (int index = 0; index < MAX_LAYERS; index++) count += frame->layers[index].count;
  return count;
}

void frame_release(const Shot *shot, Frame *frame) {
  for (int index = 0; index < MAX_LAYERS; index++)
    device_free_particles(shot->rendering, &frame->layers[index]);
  *frame = (Frame){0};
}
