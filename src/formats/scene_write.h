// Writes the scene that draws exported particles as their own scene drew them.
#pragma once
#include "model/settings.h"

// `particles_name` is the export's pattern, from the new scene's folder.
bool scene_write_importing(const Scene *scene, const char *particles_name, FILE *stream,
                           Error *error);
