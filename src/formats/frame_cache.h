// One precalculated frame in a file. docs/formats.md gives the layout.
#pragma once
#include "base/file.h"
#include "model/particles.h"

typedef struct {
  uint64_t key; // of the build and the settings that simulated it
  int32_t frame, layer_count;
} CacheLabel;

typedef enum { CACHE_FOUND, CACHE_ABSENT, CACHE_DAMAGED } CacheResult;

// The layers are in host memory.
bool frame_cache_write(const char *path, CacheLabel label, Particles *const *layers, Error *error);
// Fills the layers only if the file is whole and has this label.
CacheResult frame_cache_read(const char *path, CacheLabel label, Particles *const *layers);
// The same from its bytes.
CacheResult frame_cache_parse(const Mapping *file, CacheLabel label, Particles *const *layers);
