#include "cli/commands.h"
#include "cli/run.h"

static bool run(Options *options, Error *error) {
  if (options->subject && !options->request.output_count)
    return REJECT(error, "render needs an output, as in -o fire.mp4");
  options->request.keep_folder = options_value(options, "keep");
  options->request.stills_only = options_value(options, "stills-only");
  return run_scene(options, error);
}

static const Flag FLAGS[] = {
    {"keep", "DIR", "keep the frames of videos and flipbooks, so that those resume too"},
    {"stills-only", NULL, "leave videos and flipbooks to a later run over all the frames"},
    {0}};

const Command RENDER_COMMAND = {
    "render", "SCENE -o OUT [-o OUT ...]", "simulate, render and encode", 1, FLAGS, run};
