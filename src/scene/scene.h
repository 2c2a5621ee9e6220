// From what the user names to validated settings.
#pragma once
#include "model/settings.h"
#include "scene/builtin.h"

// `name` is a YAML file, a built-in scene or a particle file. Each override is KEY=VALUE.
Scene *scene_load(const char *name, const char *const *overrides, int override_count, Error *error);
void scene_free(Scene *scene);

// Suggests a near name if there is none.
const BuiltinScene *builtin_scene(const char *name, Error *error);
