// Visits every field of a scene that has a row in the parameter table.
#pragma once
#include "model/parameter.h"
#include "model/settings.h"

typedef struct {
  const char *collection, *item; // both empty for the scene's own keys
  const Parameter *parameter;
  const void *value;
} Field;

void scene_visit(const Scene *scene, void (*visit)(void *context, const Field *field),
                 void *context);
