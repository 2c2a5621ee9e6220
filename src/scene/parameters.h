// The parameter table: the scene's keys, and those that every layer has. Methods add their own.
#pragma once
#include "model/parameter.h"

enum { SCENE_VERSION = 1, DEFAULT_FRAMES = 120 };

extern const Parameter SCENE_PARAMETERS[], OUTPUT_PARAMETERS[], LAYER_PARAMETERS[],
    OBJECT_PARAMETERS[], LIGHT_PARAMETERS[];
