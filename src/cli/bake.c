#include "cli/commands.h"
#include "cli/run.h"

bool command_bake(Options *options, Error *error) {
  if (!options->request.cache_folder) return REJECT(error, "bake needs --cache DIR");
  if (options->request.output_count)
    return REJECT(error, "bake writes no pictures; `render` with --cache does both");
  return run_scene(options, error);
}
