// Keeps the studio to the files under a folder, wherever links and `..` lead.
#pragma once
#include "base/sequence.h"
#include "model/settings.h"

// The absolute path with no links in it. The end of `path` need not exist.
bool path_resolve(const char *path, char resolved[PATH_CAPACITY], Error *error);
// `name` itself if that is absolute.
bool path_join(const char *folder, const char *name, char path[PATH_CAPACITY], Error *error);

// In these, `folder` is resolved.
bool folder_holds(const char *folder, const char *path, Error *error);
// One file, or every file of a numbered sequence.
bool folder_holds_files(const char *folder, const char *pattern, Error *error);
// Every file that the scene names must also exist.
bool folder_holds_scene(const char *folder, const Scene *scene, Error *error);
