#include "cli/commands.h"
#include "cli/run.h"

static bool run(Options *options, Error *error) {
  if (options->subject && !options->request.output_count)
    return REJECT(error, "render needs an output, as in -o fire.mp4");
  return run_scene(options, error);
}

const Command RENDER_COMMAND = {
    "render", "SCENE -o OUT [-o OUT ...]", "simulate, render and encode", 1, NULL, run};
