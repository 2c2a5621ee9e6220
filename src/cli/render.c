#include "cli/commands.h"
#include "cli/run.h"

bool command_render(Options *options, Error *error) {
  if (options->subject && !options->request.output_count)
    return REJECT(error, "render needs an output, as in -o fire.mp4");
  return run_scene(options, error);
}
