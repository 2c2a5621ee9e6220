#include "pipeline/shot.h"

#include "base/memory.h"
#include "pipeline/assets.h"
#include "pipeline/fitting.h"
#include "pipeline/imports.h"
#include "sim/simulation.h"

#include <stdlib.h>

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
  const char *const plates[] = {scene->plate, scene->plate_depth};
  for (int index = 0; index < COUNT_OF(plates); index++)
    if (*plates[index] && !footage_open(&shot->plates[index], plates[index], error)) return false;
  if (*scene->plate_depth && shot->plates[1].format.depth_bits != 32)
    return REJECT(error, "%s: plate.depth needs floats, as in an EXR or a 32-bit TIFF",
                  scene->plate_depth);
  shot->cache = cache_open(scene, settings->cache_folder);
  return scene_fit(scene, &settings->reporter, error) && open_devices(shot, error);
}

void shot_close(Shot *shot) {
  renderer_destroy(shot->renderer);
  for (int index = 0; index < COUNT_OF(shot->plates); index++) footage_close(&shot->plates[index]);
  simulation_destroy(shot->simulation);
  device_destroy(shot->simulating);
  device_destroy(shot->rendering);
  device_destroy(shot->fetching);
  *shot = (Shot){0};
}

bool shot_check_plates(const Shot *shot, FrameRange range, Error *error) {
  return footage_check(&shot->plates[0], range, error) &&
         footage_check(&shot->plates[1], range, error);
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

static bool start_simulation(Shot *shot, Error *error) {
  if (!shot->simulation) shot->simulation = simulation_create(shot->scene, shot->simulating, error);
  return shot->simulation;
}

bool shot_save(Shot *shot, FILE *stream, Error *error) {
  return start_simulation(shot, error) && simulation_save(shot->simulation, stream, error);
}

bool shot_restore(Shot *shot, const void *bytes, size_t size, Error *error) {
  return start_simulation(shot, error) && simulation_restore(shot->simulation, bytes, size, error);
}

bool shot_simulate(Shot *shot, Frame *frame, Error *error) {
  pool_charge(shot->pool, STAGE_SIMULATE);
  if (frame->cached || !shot->cache.layer_count) return true;
  if (!start_simulation(shot, error) ||
      !simulation_frame(shot->simulation, frame->number, frame->layers, error))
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

static bool load_plates(Shot *shot, int frame, Error *error) {
  const Footage *colour = &shot->plates[0], *depth = &shot->plates[1];
  frame = frame > 0 ? frame : 1;
  // A footage that was never opened counts as a still.
  if (shot->plate_frame && (shot->plate_frame == frame ||
                            (colour->kind == FOOTAGE_STILL && depth->kind == FOOTAGE_STILL)))
    return true;
  pool_charge(shot->pool, STAGE_READ);
  Image images[2] = {0};
  const bool ok =
      (!*colour->path || footage_read_as(colour, frame, LINEAR_PIXELS, &images[0], error)) &&
      (!*depth->path || footage_read_depth(depth, frame, &images[1], error)) &&
      renderer_set_plate(shot->renderer, &images[0], &images[1], error);
  free(images[0].pixels), free(images[1].pixels);
  shot->plate_frame = frame;
  return ok;
}

bool shot_render(Shot *shot, Frame *frame, Picture *pictures, int count, Error *error) {
  pool_charge(shot->pool, STAGE_TREE);
  if (!shot->renderer)
    shot->renderer =
        renderer_create(shot->scene, shot->settings.quality, shot->rendering, shot->pool, error);
  bool ok = shot->renderer && load_plates(shot, frame->number, error) &&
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
