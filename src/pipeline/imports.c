#include "pipeline/imports.h"

#include "formats/particle_file.h"
#include "scene/parameters.h"
#include "sim/method.h"
#include "sim/methods/import.h"

#include <stdatomic.h>
#include <stdlib.h>

bool import_is_sequence(const Layer *layer) {
  return !layer_is_simulated(layer) &&
         sequence_names_several(((const ImportSettings *)layer->settings)->file);
}

static void import_path(const Layer *layer, int frame, char path[PATH_CAPACITY]) {
  const ImportSettings *settings = layer->settings;
  if (import_is_sequence(layer))
    sequence_path(settings->file, frame, path);
  else
    memcpy(path, settings->file, PATH_CAPACITY);
}

bool import_read(const Layer *layer, int frame, Particles *particles, Error *error) {
  const ImportSettings *settings = layer->settings;
  char path[PATH_CAPACITY];
  import_path(layer, frame, path);
  return particle_file_read(path, settings, particles, error);
}

bool scene_frame_range(const Scene *scene, FrameRange *range, Error *error) {
  *range = (FrameRange){1, scene->frames == AUTO ? 1 : scene->frames, 1};
  if (scene->output.loop_frames) range->last = scene->output.loop_frames;
  if (scene->frames != AUTO || scene->output.loop_frames) return true;
  bool simulated = false;
  FrameRange files = {MAX_FRAME, -1, 1};
  for (const Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++) {
    simulated |= layer_is_simulated(layer);
    FrameRange found;
    if (!import_is_sequence(layer)) continue;
    if (!sequence_find(((const ImportSettings *)layer->settings)->file, &found, error))
      return false;
    if (found.first < files.first) files.first = found.first;
    if (found.last > files.last) files.last = found.last;
  }
  if (files.last >= 0)
    *range = files;
  else if (simulated)
    range->last = DEFAULT_FRAMES;
  if (simulated && range->first == 0) *range = (FrameRange){1, range->last ? range->last : 1, 1};
  return true;
}

typedef struct {
  const Layer *layer;
  FrameRange range;
  Pool *pool;
  atomic_bool radius_used;
} Check;

static bool check_frame(void *context, int item, Error *error) {
  Check *check = context;
  pool_charge(check->pool, STAGE_READ);
  Particles particles;
  if (!import_read(check->layer, frame_range_at(check->range, item), &particles, error))
    return false;
  if (particles_lack_sizes(&particles)) check->radius_used = true;
  free(particles.values[CHANNEL_X]);
  return true;
}

bool imports_check(const Scene *scene, FrameRange range, Pool *pool, Error *error) {
  const int count = frame_range_count(range);
  for (const Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++) {
    if (!import_is_sequence(layer)) continue;
    if (!sequence_check(((const ImportSettings *)layer->settings)->file, range, error))
      return false;
    Check check = {layer, range, pool, false};
    const Line line = {&(Station){check_frame, false}, 1, count, LINE_MAX_SLOTS, &check};
    if (!pool_run_line(pool, &line, error)) return false;
    ((ImportSettings *)layer->settings)->radius_unused = !check.radius_used;
  }
  return true;
}
