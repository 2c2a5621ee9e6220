// Replaces a scene's `auto` settings by values fitted to its imported particles, and says which.
#pragma once
#include "model/settings.h"
#include "pipeline/reporter.h"

// Samples each whole sequence, so the result does not depend on which frames are rendered.
bool scene_fit(Scene *scene, const Reporter *reporter, Error *error);
