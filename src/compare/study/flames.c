// Lyes and Hawick's three tables, Baekkelund's tree, Liu's textures, and the four flames.
#include "base/clock.h"
#include "base/memory.h"
#include "compare/study/tree.h"
#include "sim/simulation.h"

#define FLAME_SCENE(name, settings)                                                                \
  {                                                                                                \
    .source = (name), .text = "camera: {eye: [0, -3.2, 0.6], look_at: [0, 0, 0.73], fov: 30}\n"    \
                              "layers: {main: {method: " name settings "}}\n"                      \
  }

static const ClipRequest FLOW = FLAME_SCENE("flame-flow", ""),
                         FRACTAL = FLAME_SCENE("flame-fractal", ""),
                         BALLISTIC = FLAME_SCENE("flame-ballistic", ", style: {opacity: 0.15}"),
                         GAUSSIAN =
                             FLAME_SCENE("flame-gaussian", ", emitter: {centre: [0, 0, 0.22]}");

enum { LEAST_PARTICLES = 4096, MAX_SIZES = 7, STYLE_COUNT = 4, STEPS_PER_REPEAT = 50 };
typedef enum { ONE_THREAD, ALL_THREADS, GPU, MACHINE_COUNT } Machine;

static const char *const STYLES[STYLE_COUNT] = {"points", "lines", "triangles", "sprites"};
static const char *const MACHINES[MACHINE_COUNT] = {"one thread", "all threads", "GPU"};

// The paper's tables 1 and 2, by size: a step's milliseconds in sequence and on its GPU, and
// frames a second without and with vertex buffers. Then its table 3, at the second size.
static const double PUBLISHED[4][4] = {{0.9, 0.01, 220.3, 247.8},
                                       {3.6, 0.01, 63.7, 69.7},
                                       {14.3, 0.01, 13.9, 16.7},
                                       {55.7, 0.02, 2.4, 2.6}};
static const double PUBLISHED_STYLES[STYLE_COUNT] = {69.7, 64.9, 39.3, 31.0};

typedef struct {
  int size_count;
  double step_ms[MAX_SIZES][MACHINE_COUNT], rates[MAX_SIZES][STYLE_COUNT][MACHINE_COUNT];
} Timings;

static int population_of(int size) { return LEAST_PARTICLES << 2 * size; }

static double published(int size, int column) {
  return size < COUNT_OF(PUBLISHED) ? PUBLISHED[size][column] : NAN;
}

static double time_step_ms(const Study *study, Rig *rig) {
  Error *error = study->report->error;
  if (!rig_light(rig, error)) return NAN;
  const int steps = STEPS_PER_REPEAT * study->repeats;
  const double start_s = wall_seconds();
  for (int step = 0; step < steps && !error->status; step++) {
    simulation_step(rig->simulation, rig->layer);
    device_finish(rig->shot.simulating, error);
  }
  return 1000 * (wall_seconds() - start_s) / steps;
}

// A frame is a step and a picture. The first, which holds the warm-up, is not timed.
static double time_frames_per_s(const Study *study, Rig *rig) {
  Error *error = study->report->error;
  double start_s = 0;
  for (int frame = 1; frame <= 1 + study->repeats && study_ok(study); frame++) {
    if (frame == 2) start_s = wall_seconds();
    frame_release(&rig->shot, &rig->frame);
    rig->frame.number = frame;
    if (shot_particles(&rig->shot, &rig->frame, error)) rig_draw(rig, &rig->frame, error);
  }
  return study->repeats / (wall_seconds() - start_s);
}

static void time_machine(const Study *study, Machine machine, Pool *pool, Timings *timings) {
  CompareRequest shared = study_request(study, 640, 480, 1);
  shared.shot.device = machine == GPU ? DEVICE_CUDA : DEVICE_CPU;
  if (pool) report_note(&shared.shot.reporter, "timing flame-ballistic: %s", MACHINES[machine]);
  for (int size = 0; size < timings->size_count; size++) {
    timings->step_ms[size][machine] = NAN;
    for (int style = 0; style < STYLE_COUNT; style++) {
      timings->rates[size][style][machine] = NAN;
      if (!pool) continue;
      g_autofree char *layer = g_strdup_printf("layers.main={population: %d, draw: %s}",
                                               population_of(size), STYLES[style]);
      ClipRequest clip = BALLISTIC;
      clip.overrides[0] = layer;
      clip.overrides[1] = "fps=60";
      Rig rig;
      if (rig_open(&rig, &clip, &shared, pool, study->report->error)) {
        timings->rates[size][style][machine] = time_frames_per_s(study, &rig);
        if (style == 0) timings->step_ms[size][machine] = time_step_ms(study, &rig);
      }
      rig_close(&rig);
    }
  }
}

static bool has_gpu(const Study *study) {
  const DeviceChoice choice = study->shared.shot.device;
  Device *gpu =
      choice == DEVICE_CPU
          ? NULL
          : cuda_device_create(choice == DEVICE_CUDA ? study->report->error : &(Error){0});
  device_destroy(gpu);
  return gpu != NULL;
}

static void add_machines(Table *table, const double values[MACHINE_COUNT]) {
  for (int machine = 0; machine < MACHINE_COUNT; machine++) table_number(table, values[machine]);
}

#define MACHINE_COLUMNS                                                                            \
  {"one_thread", "One thread", THREE_FIGURES}, {"all_threads", "All threads", THREE_FIGURES}, {    \
    "gpu", "GPU", THREE_FIGURES                                                                    \
  }

static void show_tables(const Timings *timings, Report *report) {
  static const Column step_columns[] = {{"particles", "Particles", 0},
                                        {"paper_sequential", "Paper, sequential", 1},
                                        {"paper_gpu", "Paper, GPU", 2},
                                        MACHINE_COLUMNS,
                                        {0}};
  static const Column point_columns[] = {{"particles", "Particles", 0},
                                         {"paper_plain", "Paper, plain", 1},
                                         {"paper_buffers", "Paper, vertex buffers", 1},
                                         MACHINE_COLUMNS,
                                         {0}};
  static const Column style_columns[] = {{"particles", "Particles", 0},
                                         {"style", "Style", WORDS},
                                         {"paper", "Paper", 1},
                                         MACHINE_COLUMNS,
                                         {0}};
  Table steps = {"step-time",
                 "The paper's table 1: milliseconds for one step. Its GPU was timed without "
                 "waiting for the "
                 "kernel to end; every step of ours is waited for.",
                 step_columns, NULL},
        points = {"frame-rate", "Its table 2: frames a second, drawn as points.", point_columns,
                  NULL},
        styles = {"style-rate", "Its table 3, at every size: frames a second by style.",
                  style_columns, NULL};
  for (int size = 0; size < timings->size_count; size++) {
    table_number(&steps, population_of(size));
    table_number(&points, population_of(size));
    for (int column = 0; column < 4; column++)
      table_number(column < 2 ? &steps : &points, published(size, column));
    add_machines(&steps, timings->step_ms[size]);
    add_machines(&points, timings->rates[size][0]);
    for (int style = 0; style < STYLE_COUNT; style++) {
      table_number(&styles, population_of(size));
      table_words(&styles, "%s", STYLES[style]);
      table_number(&styles, size == 1    ? PUBLISHED_STYLES[style]
                            : style == 0 ? published(size, 3)
                                         : NAN);
      add_machines(&styles, timings->rates[size][style]);
    }
  }
  report_table(report, &steps);
  report_table(report, &points);
  report_table(report, &styles);
}

static void show_charts(const Timings *timings, Report *report) {
  Chart steps = {"step-time",
                 "One step of flame-ballistic",
                 "Dashed lines are the paper's, on a machine of 2013.",
                 PLOT_MARKED_LINES,
                 .x = {"Particles", .logarithmic = true},
                 .y = {"Time (ms)", .logarithmic = true}},
        rates = {"style-rate",
                 "Frame rate by style",
                 "On all threads. The paper's is dashed.",
                 PLOT_MARKED_LINES,
                 .x = {"Particles", .logarithmic = true},
                 .y = {"Frames a second", .logarithmic = true}};
  for (int machine = 0; machine < MACHINE_COUNT && !isnan(timings->step_ms[0][machine]);
       machine++) {
    chart_series(&steps, MACHINES[machine], machine, false);
    for (int size = 0; size < timings->size_count; size++)
      chart_point(&steps, population_of(size), timings->step_ms[size][machine]);
  }
  for (int style = 0; style < STYLE_COUNT; style++) {
    chart_series(&rates, STYLES[style], style, false);
    for (int size = 0; size < timings->size_count; size++)
      chart_point(&rates, population_of(size), timings->rates[size][style][ALL_THREADS]);
  }
  const struct {
    Chart *chart;
    const char *label;
    int column, colour;
  } theirs[] = {{&steps, "paper, sequential", 0, ONE_THREAD},
                {&steps, "paper, GPU", 1, GPU},
                {&rates, "paper, points", 3, 0}};
  for (int index = 0; index < COUNT_OF(theirs); index++) {
    chart_series(theirs[index].chart, theirs[index].label, theirs[index].colour, true);
    for (int size = 0; size < COUNT_OF(PUBLISHED); size++)
      chart_point(theirs[index].chart, population_of(size), PUBLISHED[size][theirs[index].column]);
  }
  report_chart(report, &steps);
  report_chart(report, &rates);
}

static void conclude_timings(const Timings *timings, Table *conclusions) {
  const int last = timings->size_count - 1, middle = MIN(1, last);
  const double *step_ms = timings->step_ms[last];
  g_autofree char *on_gpu = isnan(step_ms[GPU])
                                ? g_strdup("No GPU ran.")
                                : g_strdup_printf("The GPU takes %.3g ms.", step_ms[GPU]);
  conclusions_add(conclusions,
                  "Lyes: a GPU that is waited for after each step is slower than one thread.",
                  isnan(step_ms[GPU]) ? NOT_TESTED : step_ms[GPU] > step_ms[ONE_THREAD],
                  "At %d particles one thread takes %.3g ms, and all take %.3g ms. %s",
                  population_of(last), step_ms[ONE_THREAD], step_ms[ALL_THREADS], on_gpu);
  double rates[STYLE_COUNT], slowest = INFINITY;
  bool falling = true;
  for (int style = 0; style < STYLE_COUNT; style++) {
    rates[style] = timings->rates[middle][style][ALL_THREADS];
    falling &= !style || rates[style] < rates[style - 1];
    slowest = fmin(slowest, timings->rates[MIN(2, last)][style][ALL_THREADS]);
  }
  conclusions_add(conclusions, "Lyes: points are quickest, then lines, triangles and textures.",
                  falling, "In that order: %.0f, %.0f, %.0f and %.0f frames a second.", rates[0],
                  rates[1], rates[2], rates[3]);
  conclusions_add(conclusions, "Lyes: past 16,384 particles no style keeps 20 frames a second.",
                  last < 2 ? NOT_TESTED : timings->rates[2][0][ALL_THREADS] < 20,
                  "At %d, points run at %.0f and the slowest style at %.0f.",
                  population_of(MIN(2, last)), timings->rates[MIN(2, last)][0][ALL_THREADS],
                  slowest);
}

static void show_timings(const Study *study, Table *conclusions) {
  Report *report = study->report;
  Timings timings = {.size_count = 1};
  while (timings.size_count < MAX_SIZES &&
         population_of(timings.size_count) <= study->most_particles)
    timings.size_count++;
  const bool gpu = has_gpu(study);
  Pool *one_thread = pool_create(1, report->error);
  time_machine(study, ONE_THREAD, one_thread, &timings);
  pool_destroy(one_thread);
  time_machine(study, ALL_THREADS, study->pool, &timings);
  time_machine(study, GPU, gpu ? study->pool : NULL, &timings);
  const CompareRequest shared = study_request(study, 640, 480, 1);
  report_heading(report, "Lyes and Hawick: particles against speed");
  report_text(
      report,
      "Times are by the clock, as the mean of %d steps or %d frames of %dx%d. All threads "
      "are %d. %s The paper drew with OpenGL on a Quadro 4000, at a size that it does not give.",
      STEPS_PER_REPEAT * study->repeats, study->repeats, shared.size_px[0], shared.size_px[1],
      pool_threads(study->pool),
      gpu ? "The GPU's frames include their way back to the host." : "No GPU ran.");
  show_tables(&timings, report);
  show_charts(&timings, report);
  conclude_timings(&timings, conclusions);
}

// One clip of `scene` for each value of a key of its layer.
static void show_variants(const Study *study, ClipRequest scene, const char *key,
                          const char *const *values, int count, const char *prefix) {
  CompareRequest request = study_request(study, 1920 / count, 640, 48);
  g_autoptr(GPtrArray) overrides = g_ptr_array_new_with_free_func(g_free);
  request.brief = true;
  request.layouts[request.layout_count++] = LAYOUT_ROW;
  for (int index = 0; index < count; index++) {
    g_ptr_array_add(overrides, g_strdup_printf("layers.main.%s=%s", key, values[index]));
    scene.overrides[0] = overrides->pdata[index];
    scene.label = values[index];
    // Points and lines cover so little that they would hardly show at the sprites' opacity.
    scene.overrides[1] = values == STYLES && index < 2 ? "layers.main.style.opacity=1" : NULL;
    study_add_clip(&request, scene);
  }
  study_compare(study, &request, prefix);
}

void study_flames(const Study *study) {
  static const char *const textures[] = {"soft", "disc", "ring", "star", "flame"};
  Report *report = study->report;
  Table conclusions = conclusions_table();
  show_timings(study, &conclusions);
  show_variants(study, BALLISTIC, "draw", STYLES, STYLE_COUNT, "styles-");
  study_tree(study, &FRACTAL, &conclusions);

  report_heading(report, "Liu, Duan, Qian and Wang: textures");
  report_text(
      report,
      "One flame-gaussian under each of our textures. The paper shows its three only in a figure.");
  show_variants(study, GAUSSIAN, "style.texture", textures, COUNT_OF(textures), "textures-");

  report_heading(report, "The four flames");
  CompareRequest request = study_request(study, 480, 720, 96);
  request.layouts[request.layout_count++] = LAYOUT_ROW;
  const ClipRequest flames[] = {FLOW, FRACTAL, BALLISTIC, GAUSSIAN};
  for (int index = 0; index < COUNT_OF(flames); index++) study_add_clip(&request, flames[index]);
  study_compare(study, &request, "");
  report_heading(report, "Conclusions");
  report_table(report, &conclusions);
}
