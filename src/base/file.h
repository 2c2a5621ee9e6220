// Reading whole files, and writing files that appear whole or not at all.
#pragma once
#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

enum { PATH_CAPACITY = 4096 };

typedef struct {
  const unsigned char *bytes;
  size_t size;
} Mapping;

// A file that cannot be read is bad input.
bool file_map(const char *path, Mapping *mapping, Error *error);
void file_unmap(Mapping *mapping);
// Says plainly what is wrong with a missing file, a folder or a pipe, before a library opens it.
bool file_is_readable(const char *path, Error *error);

// A hidden file beside `path` that takes its name once it is complete.
typedef struct {
  FILE *stream;
  char path[PATH_CAPACITY], hidden_path[PATH_CAPACITY + 64];
  const char *stamp; // text for the writer to put in the file, or NULL
} Draft;

// Creates missing folders.
bool draft_open(Draft *draft, const char *path, Error *error);
// Publishes the draft if `error` is clear and every byte reached the disk; else removes it.
bool draft_finish(Draft *draft, Error *error);
// Removes the drafts that dead processes have left in the folder of `path`.
void drafts_sweep(const char *path);

// Points at the last dot of the file's name, or at the end of `path`.
const char *path_extension(const char *path);
// Points past the last slash.
const char *path_name(const char *path);
// Where the running program is.
bool path_of_program(char path[PATH_CAPACITY], Error *error);
