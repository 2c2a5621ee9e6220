#include "pipeline/cache.h"

#include "scene/parameters.h"
#include "scene/values.h"
#include "sim/method.h"

#include <xxhash.h>

// A digest of every source file that can change a simulation, from tools/embed.py.
extern const char SIMULATION_FINGERPRINT[];

static uint64_t hash_text(uint64_t key, const char *text) {
  return XXH3_64bits_withSeed(text, strlen(text), key);
}

static uint64_t hash_settings(uint64_t key, const Parameter *table, const void *settings) {
  for (; table->key; table++)
    if (table->flags & SIMULATED)
      key =
          XXH3_64bits_withSeed((const char *)settings + table->offset, parameter_size(table), key);
  return key;
}

Cache cache_open(const Scene *scene, const char *folder) {
  Cache cache = {.key =
                     hash_settings(hash_text(0, SIMULATION_FINGERPRINT), SCENE_PARAMETERS, scene)};
  for (int index = 0; index < scene->layer_count; index++) {
    const Layer *layer = &scene->layers[index];
    if (!layer_is_simulated(layer)) continue;
    cache.key = hash_settings(hash_text(cache.key, layer->method->name), layer->method->parameters,
                              layer->settings);
    cache.layers[cache.layer_count++] = index;
  }
  if (cache.layer_count) cache.folder = folder;
  return cache;
}

void cache_path(const Cache *cache, int frame, char path[PATH_CAPACITY]) {
  snprintf(path, PATH_CAPACITY, "%s/%016llx/%04d.frame", cache->folder,
           (unsigned long long)cache->key, frame);
}

typedef struct {
  char path[PATH_CAPACITY];
  CacheLabel label;
  Particles *layers[MAX_LAYERS];
} Entry;

static Entry entry_for(const Cache *cache, int frame, Particles *layers) {
  Entry entry = {.label = {cache->key, frame, cache->layer_count}};
  cache_path(cache, frame, entry.path);
  for (int index = 0; index < cache->layer_count; index++)
    entry.layers[index] = &layers[cache->layers[index]];
  return entry;
}

CacheResult cache_read(const Cache *cache, int frame, Particles *layers) {
  const Entry entry = entry_for(cache, frame, layers);
  return frame_cache_read(entry.path, entry.label, entry.layers);
}

bool cache_write(const Cache *cache, int frame, Particles *layers, Error *error) {
  const Entry entry = entry_for(cache, frame, layers);
  return frame_cache_write(entry.path, entry.label, entry.layers, error);
}
