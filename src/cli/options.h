// The command line.
#pragma once
#include "pipeline/pipeline.h"

enum { MAX_OVERRIDES = 256 };

typedef struct {
  const char *command, *subject; // the first two words that are not options; NULL if absent
  Request request;
  const char *overrides[MAX_OVERRIDES + 1];
  int override_count;
  char size_override[64];
  const char *statistics_path;
  int path_count, view; // for `paths`; 0 if not given
  const char *layer;
  bool arrows;
  bool quiet, help, version;
} Options;

// `options` starts zeroed, and points into `arguments` afterwards.
bool options_parse(int count, char **arguments, Options *options, Error *error);
void options_print_help(void);
