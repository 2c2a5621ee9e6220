// A folder of results that is replaced whole or not at all.
//
// Files gather in a hidden folder until all are done. A list of their digests tells the next run
// which files are ours, since a CSV or a LaTeX table has no place for a mark.
#pragma once
#include "base/file.h"

#include <glib.h>

typedef struct {
  const char *path;
  char *staging;
  bool force, created;
  GHashTable *earlier; // from name to digest
  GPtrArray *names;
} Folder;

// Close it even if this fails.
bool folder_open(Folder *folder, const char *path, bool force, Error *error);
// Refuses a name that holds someone else's data. folder_draft() does so too, but later.
bool folder_check(const Folder *folder, const char *name, Error *error);
bool folder_draft(Folder *folder, const char *name, Draft *draft, Error *error);
// For a file that later runs must leave in place.
bool folder_draft_lasting(Folder *folder, const char *name, Draft *draft, Error *error);
// Reads back a finished draft. The caller closes it.
FILE *folder_read(const Folder *folder, const char *name, Error *error);
// Replaces the earlier run's files by the new ones, or if `error` is set discards the new ones.
bool folder_close(Folder *folder, Error *error);
