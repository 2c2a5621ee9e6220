// Where a scene's text comes from. Release each text with free().
#pragma once
#include "base/error.h"

bool is_scene_name(const char *name);
char *text_copy(const char *text, Error *error);
// As UTF-8, which is what the studio edits and saves.
char *scene_text_read(const char *path, Error *error);
// A scene that frames the particles in `file`.
char *scene_text_for_particles(const char *file, Error *error);
// Writes a valid KEY=VALUE from the command line into the text of a scene that lies in `folder`.
bool scene_text_override(char **text, const char *override, const char *folder, Error *error);
