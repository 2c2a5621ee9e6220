// Every table of keys, for whatever is generated from them.
#pragma once
#include "model/settings.h"

// Items that a scene holds by name. A layer also has `method`, and that method's own keys.
typedef struct {
  const char *key, *item; // as in "objects" and "object"; a NULL key ends the list
  const Parameter *table;
  int most;
  size_t offset, size, count_offset; // of the Scene's array, of one item, and of their number
} Collection;

extern const Parameter *const SCENE_TABLES[]; // offsets are into Scene; ends in NULL
enum { COLLECTION_COUNT = 3 };
extern const Collection COLLECTIONS[COLLECTION_COUNT + 1];

static inline int collection_count(const Scene *scene, const Collection *collection) {
  return *(const int *)((const char *)scene + collection->count_offset);
}

// Every item starts with its name.
static inline void *collection_item(const Scene *scene, const Collection *collection, int index) {
  return (char *)scene + collection->offset + (size_t)index * collection->size;
}
