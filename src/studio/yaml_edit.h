// Changes values in a scene's text, and leaves its layout and every comment in place.
#pragma once
#include "scene/document.h"

typedef struct {
  const char *keys[MAX_NESTING];
  int depth; // at least 1
} KeyPath;

// These replace `*text`, which is UTF-8 from malloc(), unless they fail.

// A NULL `value` removes the key. Removed lines that bear a comment stay, commented out.
bool yaml_set(char **text, KeyPath path, const Value *value, Error *error);
// Sets the keys that `changes` has under `path`, one by one, as --set does.
bool yaml_overlay(char **text, KeyPath path, const Value *changes, Error *error);
// Makes the changes from `base` to `changed` in `*text`, which also comes from `base`. Where both
// changed one key, `*text` keeps its own, and `clashes` counts it.
bool yaml_merge(char **text, const char *base, const char *changed, int *clashes, Error *error);
