#include "cli/commands.h"

static const Flag FLAGS[] = {
    {"port", "N", "to listen on, at 127.0.0.1; the default is any free one"},
    {"memory", "MIB", "for the particles of precalculated frames; the default is 2048"},
    {0}};

#ifdef WITHOUT_STUDIO

static bool run(Options *options, Error *error) {
  (void)options;
  return REJECT(error, "this build has no studio; build with -Dstudio=enabled");
}

#else

#include "studio/studio.h"

#include <stdlib.h>
#include <unistd.h>

static bool run(Options *options, Error *error) {
  const Request *request = &options->request;
  if (!options->subject)
    return REJECT(error, "studio needs a scene to start from, as in `brazier studio campfire`");
  if (request->output_count > 1 || options->statistics_path)
    return REJECT(error, "studio takes no --stats, and at most one -o: the folder for its renders");
  StudioSettings settings = {.scene = options->subject,
                             .overrides = options->overrides,
                             .override_count = options->override_count,
                             .request = *request,
                             .output_folder = request->outputs[0],
                             .memory_mib = 2048};
  const char *port = options_value(options, "port");
  if ((port && strcmp(port, "0") != 0 &&
       !options_count(options, "port", 65535, &settings.port, error)) ||
      !options_count(options, "memory", 1 << 24, &settings.memory_mib, error))
    return false;
  Studio *studio = studio_open(&settings, error);
  if (!studio) return false;
  puts(studio_url(studio));
  fflush(stdout);
  if (!options->quiet) fputs("Open that address in a browser. Ctrl-C ends the studio.\n", stderr);
  while (!interrupted(error)) usleep(50000);
  char *unsaved = studio_close(studio);
  if (unsaved && !options->quiet) fprintf(stderr, "\nThis scene was not saved:\n\n%s\n", unsaved);
  free(unsaved);
  return false;
}

#endif

const Command STUDIO_COMMAND = {
    "studio", "SCENE [-o DIR] [--port N]", "shape a fire in the browser", 1, FLAGS, run};
