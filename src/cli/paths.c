#include "cli/commands.h"
#include "cli/run.h"
#include "compare/path_chart.h"
#include "scene/scene.h"

#include <stdlib.h>

static const Flag FLAGS[] = {
    {"count", "N", "how many; the default is 20"},
    {"layer", "NAME", "whose; the default is `main`, or else the last simulated layer"},
    {"view", "all|xy|xz|yz|camera", "which to draw; the default is all four in one"},
    {"arrows", NULL, "also draw the lattice's velocity"},
    {0}};

static const char CSV_HEADER[] = "id,step,x,y,z\n";

static bool is_csv(const char *path) { return strcasecmp(path_extension(path), ".csv") == 0; }

static bool check_output(const char *path, bool force, Error *error) {
  const Format *format = format_for(path, &(Error){0});
  if (!is_csv(path) && !(format && format->write))
    return REJECT(error, "%s: paths go to a .csv, .png or .tif", path);
  return force || check_replaceable(path, is_csv(path) ? CSV_HEADER : SOFTWARE_MARK, error);
}

static int choose_layer(const Scene *scene, const Options *options, Error *error) {
  const char *name = options_value(options, "layer");
  int chosen = -1;
  for (int index = 0; index < scene->layer_count; index++) {
    if (!layer_is_simulated(&scene->layers[index])) continue;
    if (strcmp(scene->layers[index].name, name ? name : "main") == 0) return index;
    if (!name) chosen = index;
  }
  if (name)
    error_set(error, STATUS_BAD_INPUT, "--layer: the scene has no simulated layer '%s'", name);
  else if (chosen < 0)
    error_set(error, STATUS_BAD_INPUT,
              "%s has no simulated layer, and imported particles have no steps to follow",
              options->subject);
  return chosen;
}

static void write_csv(FILE *stream, const Paths *paths) {
  fputs(CSV_HEADER, stream);
  const double *origin = paths->origin_m;
  for (int id = 0; id < paths->count; id++)
    for (int step = 0; step < paths->paths[id].step_count; step++) {
      const float *at = paths->paths[id].points_m[step];
      fprintf(stream, "%d,%d,%.9g,%.9g,%.9g\n", id, step, origin[0] + at[0], origin[1] + at[1],
              origin[2] + at[2]);
    }
}

static bool write_output(const char *path, const PathChart *chart, Error *error) {
  Image image = {0};
  Draft draft;
  const bool ok =
      (is_csv(path) || path_chart_draw(chart, &image, error)) && draft_open(&draft, path, error);
  if (ok && is_csv(path))
    write_csv(draft.stream, chart->paths);
  else if (ok)
    format_for(path, error)->write(&draft, &image, error);
  free(image.pixels);
  return ok && draft_finish(&draft, error);
}

static void follow_and_write(const Scene *scene, Simulation *simulation, int layer,
                             const Options *options, Error *error) {
  int count = 20, view = 0;
  if (!options_count(options, "count", MAX_PATHS, &count, error) ||
      !options_choice(options, "view", &view, error))
    return;
  const bool arrows = options_value(options, "arrows");
  const MethodState *state = simulation_state(simulation, layer);
  Paths paths = {0};
  const PathChart chart = {scene, &paths, (ChartView)view, scene->layers[layer].method,
                           arrows ? state : NULL};
  if (arrows && !state->air && !chart.method->air_at)
    error_set(error, STATUS_BAD_INPUT, "--arrows: the layer '%s' moves in no lattice",
              scene->layers[layer].name);
  else if (paths_follow(simulation, layer, count, &paths, error) && paths.count < count &&
           !options->quiet)
    fprintf(stderr, "only %d particles were born\n", paths.count);
  for (int index = 0; index < options->request.output_count && !error->status; index++)
    write_output(options->request.outputs[index], &chart, error);
  paths_free(&paths);
}

// Always on the CPU: every device simulates the same bits, and the host reads every step.
static bool run(Options *options, Error *error) {
  const Request *request = &options->request;
  if (!request->output_count)
    return REJECT(error, "paths needs an output, as in -o paths.csv or -o paths.png");
  if (request->frames.step || options->statistics_path)
    return REJECT(
        error,
        "paths takes no --frames or --stats: it follows the first particles born from frame 1");
  for (int index = 0; index < request->output_count; index++)
    if (!check_output(request->outputs[index], request->force, error)) return false;
  Scene *scene = load_scene(options, error);
  const int layer = scene ? choose_layer(scene, options, error) : -1;
  Pool *pool = layer >= 0 ? pool_create(request->threads, error) : NULL;
  Device *device = pool ? cpu_device_create(pool, request->shot.lanes, error) : NULL;
  Simulation *simulation = device ? simulation_create(scene, device, error) : NULL;
  if (simulation) follow_and_write(scene, simulation, layer, options, error);
  simulation_destroy(simulation);
  device_destroy(device);
  pool_destroy(pool);
  scene_free(scene);
  return !error->status;
}

const Command PATHS_COMMAND = {
    "paths", "SCENE -o OUT --count N", "whole paths of N particles, as .csv or a picture", 1, FLAGS,
    run};
