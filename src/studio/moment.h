// What the page needs to know of a scene at one frame, and cannot read from its text.
#pragma once
#include "model/settings.h"

#include <jansson.h>

// The time; the camera; the numbers that keyframes and `auto` stand for; and where the emitters of
// the flow methods are. The scene must be that of an open shot.
json_t *moment_to_json(const Scene *scene, int frame);
