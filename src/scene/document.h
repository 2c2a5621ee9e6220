// YAML as a small tree in which every key and value remembers where it was written.
#pragma once
#include "base/error.h"

#include <stddef.h>

enum { MAX_SCENE_BYTES = 1 << 20, MAX_NESTING = 16, MAX_ENTRIES = 1000 };

typedef struct {
  const char *source; // a file's path or an option's text; must outlive the tree
  int line, column;   // from 1; line 0 if the source is not a file
  size_t index;       // characters from the start of the text
} Place;

typedef enum { VALUE_TEXT, VALUE_LIST, VALUE_MAP } ValueKind;

typedef struct Value {
  ValueKind kind;
  char *key; // in a map
  char *text;
  Place key_place, place;
  int count;
  struct Value *first, *next;
  size_t end_index; // past a scalar or a closing bracket
  bool bracketed;   // written in [] or {}
} Value;

// `in_file` says whether `source` is a path, to which lines and columns then refer.
Value *document_parse(const char *source, bool in_file, const void *bytes, size_t size,
                      Error *error);
void document_free(Value *value);

// The entry at a dotted path, or NULL.
Value *document_find(const Value *map, const char *path);
// Sets the entry at a dotted path, taking over `value`. Maps are merged key by key, but for
// keyframes.
bool document_set(Value *map, const char *path, Value *value, Error *error);

// A key with nothing after it.
bool value_is_blank(const Value *value);

void error_at(Error *error, Place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define REJECT_AT(error, ...) (error_at(error, __VA_ARGS__), false)
