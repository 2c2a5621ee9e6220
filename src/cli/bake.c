#include "cli/commands.h"
#include "cli/run.h"

static bool run(Options *options, Error *error) {
  if (!options->request.shot.cache_folder) return REJECT(error, "bake needs --cache DIR");
  if (options->request.output_count)
    return REJECT(error, "bake writes no pictures; `render` with --cache does both");
  return run_scene(options, error);
}

const Command BAKE_COMMAND = {
    "bake", "SCENE --cache DIR", "precalculate the particle frames only", 1, NULL, run};
