// The editor behind `brazier studio`: it serves the page, and answers the page's requests.
#pragma once
#include "pipeline/pipeline.h"

typedef struct {
  const char *scene;
  const char *const *overrides;
  int override_count;
  Request request;           // for the device, threads, cache, quality, first range and --force
  const char *output_folder; // NULL for the scene's
  int port;                  // 0 for a free one
  int memory_mib;            // for the particles of precalculated frames
} StudioSettings;

typedef struct Studio Studio;

// It serves on threads of its own until it is closed. What `settings` points to must outlive it.
Studio *studio_open(const StudioSettings *settings, Error *error);
// Returns the scene's text if it has edits that were not saved, else NULL. Release it with free().
char *studio_close(Studio *studio);
const char *studio_url(const Studio *studio);
