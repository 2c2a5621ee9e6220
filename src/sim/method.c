#include "sim/method.h"

extern const Method FLAME_FLOW, FLAME_FRACTAL, FLAME_BALLISTIC, FLAME_GAUSSIAN, SMOKE_FLOW,
    SMOKE_COOLING, EMBER_FLOW, EMBER_LATTICE, EMBER_TREE, EMBER_CUBIC, IMPORT;

const Method *const METHODS[] = {&FLAME_FLOW, &FLAME_FRACTAL, &FLAME_BALLISTIC, &FLAME_GAUSSIAN,
                                 &SMOKE_FLOW, &SMOKE_COOLING, &EMBER_FLOW,      &EMBER_LATTICE,
                                 &EMBER_TREE, &EMBER_CUBIC,   &IMPORT,          NULL};

void methods_settle(Scene *scene) {
  for (Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++) {
    if (layer->method->settle) layer->method->settle(scene, layer);
    if (layer_is_simulated(layer)) shade_settle(&layer->shade);
  }
}

bool method_air_velocity(const Method *method, const MethodState *state, const double world_m[3],
                         Vector *velocity) {
  const double *origin_m = method->air_at ? state->origin_m : (double[3]){0};
  const Vector at = vector((float)(world_m[0] - origin_m[0]), (float)(world_m[1] - origin_m[1]),
                           (float)(world_m[2] - origin_m[2]));
  if (method->air_at) return method->air_at(state, at, velocity);
  if (!state->air) return false;
  *velocity = air_sample(&state->air->field, at).velocity;
  return at.z >= state->air->ground_m;
}

int object_burner(const Scene *scene, const Object *object) {
  for (int index = 0; index < scene->layer_count; index++) {
    const Layer *layer = &scene->layers[index];
    for (const Parameter *parameter = layer->method->parameters; parameter->key; parameter++)
      if (parameter->type == PARAMETER_NAME &&
          strcmp((const char *)layer->settings + parameter->offset, object->name) == 0)
        return index;
  }
  return -1;
}
