#include "scene/catalogue.h"

#include "scene/parameters.h"

const Parameter *const SCENE_TABLES[] = {SCENE_PARAMETERS, OUTPUT_PARAMETERS, NULL};

#define ITEMS(Type, name) offsetof(Scene, name##s), sizeof(Type), offsetof(Scene, name##_count)
const Collection COLLECTIONS[] = {
    {"layers", "layer", LAYER_PARAMETERS, MAX_LAYERS, ITEMS(Layer, layer)},
    {"objects", "object", OBJECT_PARAMETERS, MAX_OBJECTS, ITEMS(Object, object)},
    {"lights", "light", LIGHT_PARAMETERS, MAX_LIGHTS, ITEMS(Light, light)},
    {0}};
