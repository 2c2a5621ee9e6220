// What `render`, `bake` and `export` share: load the scene, run the pipeline, write the statistics.
#pragma once
#include "cli/options.h"

Scene *load_scene(const Options *options, Error *error);
bool run_scene(Options *options, Error *error);
bool write_statistics(const char *path, const Statistics *statistics, Error *error);
// Refuses a --stats that would overwrite someone else's file.
bool check_statistics_path(const Options *options, Error *error);
