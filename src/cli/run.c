#include "cli/run.h"

#include "cli/progress.h"
#include "scene/scene.h"

bool write_statistics(const char *path, const Statistics *statistics, Error *error) {
  static const char *const stages[STAGE_COUNT] = {"read",  "simulate", "tree",
                                                  "march", "film",     "encode"};
  Draft draft;
  if (!draft_open(&draft, path, error)) return false;
  fprintf(draft.stream,
          "{\"software\": \"" SOFTWARE_MARK "\", \"device\": \"%s\", \"threads\": %d,\n"
          " \"frames_rendered\": %d, \"frames_skipped\": %d, \"frames_simulated\": %d, "
          "\"max_particles\": %lld,\n"
          " \"serial_seconds\": %.4f, \"cpu_seconds\": {",
          statistics->device, statistics->threads, statistics->frames_rendered,
          statistics->frames_skipped, statistics->frames_simulated, statistics->max_particles,
          statistics->serial_seconds);
  for (int stage = 0; stage < STAGE_COUNT; stage++)
    fprintf(draft.stream, "%s\"%s\": %.4f", stage ? ", " : "", stages[stage],
            statistics->cpu_seconds[stage]);
  fputs("}}\n", draft.stream);
  drafts_sweep(path);
  return draft_finish(&draft, error);
}

Scene *load_scene(const Options *options, Error *error) {
  if (options->subject)
    return scene_load(options->subject, options->overrides, options->override_count, error);
  error_set(error, STATUS_BAD_INPUT,
            "%s needs a scene: a YAML file, a particle file, or a name from `brazier scenes`",
            options->command->name);
  return NULL;
}

bool check_statistics_path(const Options *options, Error *error) {
  return !options->statistics_path || options->request.force ||
         check_replaceable(options->statistics_path, SOFTWARE_MARK, error);
}

bool run_scene(Options *options, Error *error) {
  const char *statistics_path = options->statistics_path;
  if (!check_statistics_path(options, error)) return false;
  Scene *scene = load_scene(options, error);
  if (!scene) return false;
  ProgressDisplay display;
  Request request = options->request;
  request.shot.reporter = progress_begin(&display, options->quiet);
  Statistics statistics;
  const bool ok = pipeline_run(scene, &request, &statistics, error);
  progress_end(&display);
  scene_free(scene);
  return ok && (!statistics_path || write_statistics(statistics_path, &statistics, error));
}
