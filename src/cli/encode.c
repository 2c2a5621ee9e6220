#include "pipeline/encode.h"

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/run.h"
#include "scene/scene.h"

// An empty scene holds the settings, so that --set works as it does for a render.
static Scene *load_settings(const Options *options, const Footage *footage, Error *error) {
  char text[64] = "{}", rate[128];
  if (footage->fps > 0) snprintf(text, sizeof text, "fps: %.17g", footage->fps);
  const char *overrides[MAX_OVERRIDES + 2];
  int count = options->override_count;
  memcpy(overrides, options->overrides, (size_t)count * sizeof *overrides);
  if (options_value(options, "fps")) {
    snprintf(rate, sizeof rate, "fps=%s", options_value(options, "fps"));
    overrides[count++] = rate;
  }
  return scene_parse(footage->path, text, strlen(text), overrides, count, error);
}

static bool run(Options *options, Error *error) {
  if (!options->subject || !options->request.output_count)
    return REJECT(
        error, "encode needs frames and an output, as in `brazier encode f.####.png -o fire.mp4`");
  if (*options->size_override)
    return REJECT(error, "encode keeps the frames' size, and takes no --size");
  Footage footage;
  Scene *scene = footage_open(&footage, options->subject, error)
                     ? load_settings(options, &footage, error)
                     : NULL;
  Statistics statistics;
  if (scene && check_statistics_path(options, error)) {
    ProgressDisplay display;
    options->request.shot.reporter = progress_begin(&display, options->quiet);
    encode_run(&footage, scene, &options->request, &statistics, error);
    progress_end(&display);
  }
  scene_free(scene);
  footage_close(&footage);
  return !error->status && (!options->statistics_path ||
                            write_statistics(options->statistics_path, &statistics, error));
}

static const Flag FLAGS[] = {{"fps", "N", "the default is a video's own rate, or else 24"}, {0}};

const Command ENCODE_COMMAND = {
    "encode", "FRAMES -o OUT [-o OUT ...]", "turn frames into a video or flipbook", 1, FLAGS, run};
