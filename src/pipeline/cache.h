// A folder of precalculated frames. Each simulation has its own subfolder, named by its key.
#pragma once
#include "formats/frame_cache.h"
#include "model/settings.h"

typedef struct {
  const char *folder; // NULL if there is nothing to cache, or nowhere
  uint64_t key;
  int layer_count, layers[MAX_LAYERS]; // the scene's simulated layers
} Cache;

Cache cache_open(const Scene *scene, const char *folder);
void cache_path(const Cache *cache, int frame, char path[PATH_CAPACITY]);
// `layers` has an entry for every layer of the scene.
CacheResult cache_read(const Cache *cache, int frame, Particles *layers);
bool cache_write(const Cache *cache, int frame, Particles *layers, Error *error);
