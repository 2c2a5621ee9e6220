// The scene's imported layers: which frames they have, and reading them.
#pragma once
#include "base/pool.h"
#include "base/sequence.h"
#include "model/particles.h"
#include "model/settings.h"

bool import_is_sequence(const Layer *layer);
// Absent radii and temperatures stand for the layer's settings.
bool import_read(const Layer *layer, int frame, Particles *particles, Error *error);

// The frames that a scene has when none are asked for.
bool scene_frame_range(const Scene *scene, FrameRange *range, Error *error);
// Reads every file of a sequence that the range needs, so that a bad one stops the run at its
// start.
bool imports_check(const Scene *scene, FrameRange range, Pool *pool, Error *error);
