// Stores a document's values in settings structs, as the parameter table directs.
#pragma once
#include "model/parameter.h"
#include "scene/document.h"

// A table and the struct that it describes. Lists of them end in a NULL table.
typedef struct {
  const Parameter *table;
  void *settings;
} Section;

// `changes` may be NULL.
bool bind_defaults(const Section *sections, const KeyValue *changes, Error *error);
// `handled` is the one key of `map` that the caller reads itself.
bool bind_map(const Section *sections, const Value *map, const char *handled, Error *error);
