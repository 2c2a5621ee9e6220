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

static uint64_t hash_bytes(uint64_t key, const void *bytes, size_t size) {
  return XXH3_64bits_withSeed(bytes, size, key);
}

static uint64_t hash_settings(uint64_t key, const Scene *scene, const Parameter *table,
                              const void *settings) {
  for (; table->key; table++) {
    if (!(table->flags & SIMULATED)) continue;
    const char *field = (const char *)settings + table->offset;
    const Track *track = tracks_find(scene->tracks, field, 1);
    key = hash_bytes(key, field, parameter_size(table));
    if (track)
      key = hash_bytes(key + track->ease, track->keys, (size_t)track->count * sizeof(Keyframe));
  }
  return key;
}

// Only the objects that collide or burn matter, and a file by what it holds.
static uint64_t hash_objects(uint64_t key, const Scene *scene) {
  for (const Object *object = scene->objects; object < scene->objects + scene->object_count;
       object++) {
    if (!object->collides && object_burner(scene, object) < 0) continue;
    key = hash_settings(hash_text(key, object->name), scene, OBJECT_PARAMETERS, object);
    if (*object->file)
      key = hash_bytes(key, object->mesh.facets, (size_t)object->mesh.facet_count * sizeof(Facet));
  }
  return key;
}

Cache cache_open(const Scene *scene, const char *folder) {
  Cache cache = {.key = hash_objects(hash_settings(hash_text(0, SIMULATION_FINGERPRINT), scene,
                                                   SCENE_PARAMETERS, scene),
                                     scene)};
  for (int index = 0; index < scene->layer_count; index++) {
    const Layer *layer = &scene->layers[index];
    if (!layer_is_simulated(layer)) continue;
    cache.key = hash_settings(hash_text(cache.key, layer->method->name), scene,
                              layer->method->parameters, layer->settings);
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
