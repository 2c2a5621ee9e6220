// Hou, Wang and Liu's smoke from four distances, beside smoke-flow.
#include "base/memory.h"
#include "compare/study/study.h"

enum { METHOD_COUNT = 2, DISTANCE_COUNT = 4 };
static const double DISTANCES_M[DISTANCE_COUNT] = {10, 100, 500, 1000};
static const double PLUME_HEIGHT_M = 26, USUAL_FOV_DEGREES = 30;

#define SMOKE_SCENE(name, settings)                                                                \
  {                                                                                                \
    .source = (name), .text = "air: {wind: [0.6, 0, 0], resolution: 0.9}\n"                        \
                              "output: {background: [0.3, 0.45, 0.8]}\n"                           \
                              "lights: {sun: {kind: sun}, sky: {kind: sky}}\n"                     \
                              "layers: {main: {method: " name                                      \
                              ", thinning: {distance: 50}, " settings "}}\n"                       \
  }

// Ours is coarser than usual, as it is drawn eight times over.
static const ClipRequest SMOKES[METHOD_COUNT] = {
    SMOKE_SCENE("smoke-cooling", "shade: {colour: [0.11, 0.105, 0.1]}"),
    SMOKE_SCENE("smoke-flow", "emitter: {radius: 1.5}, power: 12000, height: 2.2, life: 7, "
                              "amount: 0.4, swirl: 1.4, detail: 0.55")};

// A zoomed lens keeps the whole plume in view at any distance.
static char *camera_from(double distance_m, bool zoomed) {
  const double fov =
      zoomed ? 360 / M_PI * atan(PLUME_HEIGHT_M / 2 / distance_m) : USUAL_FOV_DEGREES;
  return g_strdup_printf("camera={eye: [2, %f, 11.5], look_at: [2, 0, 11.5], fov: %f}", -distance_m,
                         fov);
}

static void show_distances(const Study *study, bool zoomed) {
  CompareRequest request = study_request(study, 320, 400, 36);
  g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
  request.brief = true;
  request.own = 1u << OWN_CAMERA;
  request.columns = DISTANCE_COUNT;
  for (int index = 0; index < METHOD_COUNT * DISTANCE_COUNT; index++) {
    ClipRequest clip = SMOKES[index / DISTANCE_COUNT];
    const double distance_m = DISTANCES_M[index % DISTANCE_COUNT];
    clip.label = g_strdup_printf("%s, %g m", clip.source, distance_m);
    clip.overrides[0] = camera_from(distance_m, zoomed);
    g_ptr_array_add(strings, (char *)clip.label);
    g_ptr_array_add(strings, (char *)clip.overrides[0]);
    study_add_clip(&request, clip);
  }
  study_compare(study, &request, zoomed ? "zoomed-" : "");
}

typedef struct {
  double opacity_px, milliseconds;
} Sight;

// The second drawing is timed, as the first also sets the renderer up.
static Sight look(const Study *study, ClipRequest clip, double distance_m, bool thinned,
                  Frame *frame) {
  Error *error = study->report->error;
  CompareRequest shared = study_request(study, 640, 360, 1);
  shared.shot.device = DEVICE_CPU;
  g_autofree char *camera = camera_from(distance_m, false);
  clip.overrides[0] = camera;
  clip.overrides[1] = thinned ? NULL : "layers.main.thinning.distance=0";
  Sight sight = {0};
  Rig rig;
  rig_open(&rig, &clip, &shared, study->pool, error);
  const Image *image = &rig.picture.image;
  rig.picture.image.format = LINEAR_PIXELS;
  for (int run = 0; run < 2 && study_ok(study); run++) {
    const double start_s = drawing_seconds(study->pool);
    rig_draw(&rig, frame, error);
    sight.milliseconds = 1000 * (drawing_seconds(study->pool) - start_s);
  }
  for (int y = 0; y < image->height_px && !error->status; y++)
    for (int x = 0; x < image->width_px; x++)
      sight.opacity_px += ((const float *)(image->pixels + y * image->row_bytes))[4 * x + 3];
  rig_close(&rig);
  return sight;
}

static void measure_method(const Study *study, int method, Table *table, Chart *chart,
                           Table *conclusions) {
  CompareRequest shared = study_request(study, 640, 360, 1);
  shared.shot.device = DEVICE_CPU;
  Sight sights[2][DISTANCE_COUNT];
  Rig source;
  if (rig_open(&source, &SMOKES[method], &shared, study->pool, study->report->error))
    shot_particles(&source.shot, &source.frame, study->report->error);
  for (int thinned = 1; thinned >= 0; thinned--) {
    static const char *const labels[METHOD_COUNT][2] = {
        {"smoke-cooling, all drawn", "smoke-cooling, thinned"},
        {"smoke-flow, all drawn", "smoke-flow, thinned"}};
    chart_series(chart, labels[method][thinned], method, !thinned);
    for (int index = 0; index < DISTANCE_COUNT; index++) {
      sights[thinned][index] =
          look(study, SMOKES[method], DISTANCES_M[index], thinned, &source.frame);
      chart_point(chart, DISTANCES_M[index], sights[thinned][index].milliseconds);
    }
  }
  double worst_percent = 0;
  for (int index = 0; index < DISTANCE_COUNT; index++) {
    const Sight all = sights[0][index], thinned = sights[1][index];
    const double change_percent = 100 * (thinned.opacity_px / all.opacity_px - 1);
    worst_percent = fmax(worst_percent, fabs(change_percent));
    table_words(table, "%s", SMOKES[method].source);
    const double numbers[] = {DISTANCES_M[index], (double)frame_particle_count(&source.frame),
                              all.opacity_px,     change_percent,
                              all.milliseconds,   thinned.milliseconds};
    for (int column = 0; column < COUNT_OF(numbers); column++) table_number(table, numbers[column]);
  }
  rig_close(&source);
  conclusions_add(
      conclusions,
      method ? "The same, put to smoke-flow."
             : "Hou: fewer particles serve for distant smoke. (We allow a tenth of its opacity.)",
      worst_percent <= 10,
      "Thinning changes the opacity of %s by at most %.1f%%. At 1000 m a frame takes %.1f ms for "
      "%.1f.",
      SMOKES[method].source, worst_percent, sights[1][DISTANCE_COUNT - 1].milliseconds,
      sights[0][DISTANCE_COUNT - 1].milliseconds);
}

void study_smoke(const Study *study) {
  static const Column columns[] = {{"method", "Method", WORDS},
                                   {"distance_m", "Distance (m)", 0},
                                   {"particles", "Particles", 0},
                                   {"opacity_px", "Opacity (px)", THREE_FIGURES},
                                   {"change_percent", "Changed by thinning (%)", 1},
                                   {"all_ms", "All drawn (ms)", THREE_FIGURES},
                                   {"thinned_ms", "Thinned (ms)", THREE_FIGURES},
                                   {0}};
  Report *report = study->report;
  report_text(report,
              "Hou, Wang and Liu show their smoke from 10, 100, 500 and 1000 m, with less detail "
              "when it is farther off. They give pictures, but no rule and no measure. Here both "
              "smokes are thinned beyond 50 m, down to a fifth of their particles.");
  report_heading(report, "The four distances, through one lens");
  show_distances(study, false);
  report_heading(report, "Zoomed, to show what thinning leaves");
  show_distances(study, true);

  Table table = {"distances",
                 "One frame through a lens of 30 degrees. Opacity is summed over the pixels, and "
                 "times are CPU time to prepare and march.",
                 columns, NULL},
        conclusions = conclusions_table();
  Chart chart = {"distances",
                 "Time against distance",
                 "One frame, with and without thinning.",
                 PLOT_MARKED_LINES,
                 .x = {"Distance (m)", .logarithmic = true},
                 .y = {"CPU time (ms)", .logarithmic = true}};
  for (int method = 0; method < METHOD_COUNT; method++)
    measure_method(study, method, &table, &chart, &conclusions);
  report_heading(report, "What thinning saves and changes");
  report_table(report, &table);
  report_chart(report, &chart);
  report_table(report, &conclusions);
}
