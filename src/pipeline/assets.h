// Loads the pictures and meshes that a scene names into it.
#pragma once
#include "model/settings.h"

bool assets_load(Scene *scene, Error *error);
