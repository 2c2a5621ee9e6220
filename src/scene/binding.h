// Stores a document's values in settings structs, as the parameter table directs.
#pragma once
#include "model/parameter.h"
#include "model/track.h"
#include "scene/document.h"

// A table and the struct that it describes. Lists of them end in a NULL table.
typedef struct {
  const Parameter *table;
  void *settings;
  Track **tracks; // where its keyframes go
} Section;

// `changes` may be NULL.
bool bind_defaults(const Section *sections, const KeyValue *changes, Error *error);
// `handled` are the keys of `map` that the caller reads itself, between |.
bool bind_map(const Section *sections, const Value *map, const char *handled, Error *error);
