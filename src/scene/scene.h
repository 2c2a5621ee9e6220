// From what the user names to validated settings.
#pragma once
#include "model/settings.h"
#include "scene/builtin.h"

// `name` is a YAML file, a built-in scene or a particle file. Each override is KEY=VALUE.
Scene *scene_load(const char *name, const char *const *overrides, int override_count, Error *error);
// From text in memory. Messages and relative paths refer to `source`, which need not exist.
Scene *scene_parse(const char *source, const char *text, size_t size, const char *const *overrides,
                   int override_count, Error *error);

// What a particle file stands for, but for its name: a scene that is fitted to it.
extern const char PARTICLE_FILE_SCENE[];

// Suggests a near name if there is none.
const BuiltinScene *builtin_scene(const char *name, Error *error);
