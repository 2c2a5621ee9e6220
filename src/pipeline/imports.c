#include "pipeline/imports.h"

#include "formats/ply.h"
#include "scene/parameters.h"
#include "sim/method.h"
#include "sim/methods/import.h"

#include <stdlib.h>
#include <unistd.h>

bool import_is_sequence(const Layer *layer) {
  if (layer_is_simulated(layer)) return false;
  const char *file = ((const ImportSettings *)layer->settings)->file;
  return sequence_is_numbered(file) && access(file, F_OK) != 0; // "take #2.ply" is one file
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
  if (!ply_read(path, particles, error)) return false;
  particles->uniform[CHANNEL_RADIUS] = isnan(settings->radius_m) ? 0 : (float)settings->radius_m;
  particles->uniform[CHANNEL_TEMPERATURE] = (float)settings->temperature_k;
  return true;
}

bool scene_frame_range(const Scene *scene, FrameRange *range, Error *error) {
  *range = (FrameRange){1, scene->frames == AUTO ? 1 : scene->frames, 1};
  if (scene->frames != AUTO) return true;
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
} Check;

static bool check_frame(void *context, int item, Error *error) {
  const Check *check = context;
  pool_charge(check->pool, STAGE_READ);
  Particles particles;
  if (!import_read(check->layer, frame_range_at(check->range, item), &particles, error))
    return false;
  free(particles.values[CHANNEL_X]);
  return true;
}

bool imports_check(const Scene *scene, FrameRange range, Pool *pool, Error *error) {
  const int count = frame_range_count(range);
  for (const Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++) {
    if (!import_is_sequence(layer)) continue;
    for (int item = 0; item < count; item++) {
      char path[PATH_CAPACITY];
      import_path(layer, frame_range_at(range, item), path);
      if (access(path, F_OK) != 0)
        return REJECT(error, "%s: frame %d of the sequence is missing", path,
                      frame_range_at(range, item));
    }
    // One frame is read before anything is written in any case.
    Check check = {layer, range, pool};
    const Line line = {&(Station){check_frame, false}, 1, count, LINE_MAX_SLOTS, &check};
    if (count > 1 && !pool_run_line(pool, &line, error)) return false;
  }
  return true;
}
