#include "compare/study/tree.h"

enum { LEAST_PARTICLES = 256, SEARCH_COUNT = 2 };

// At its defaults flame-fractal has about this many spheres, of this radius, for this birth rate.
static const double USUAL_COUNT = 44000, USUAL_RADIUS_M = 0.045, USUAL_BIRTHS_PER_S = 60000;

typedef struct {
  double particles, milliseconds[SEARCH_COUNT];
  int greatest_gap; // between the two pictures' codes
} Trial;

static int greatest_gap(const Image *a, const Image *b) {
  int gap = 0;
  for (int y = 0; y < a->height_px; y++)
    for (int at = 0; at < 4 * a->width_px; at++)
      gap = MAX(gap, abs(a->pixels[y * a->row_bytes + at] - b->pixels[y * b->row_bytes + at]));
  return gap;
}

// The spheres shrink as they multiply, so that it stays the same fire. The quickest run counts.
static Trial run_trial(const Study *study, ClipRequest clip, const CompareRequest *shared,
                       int count) {
  Error *error = study->report->error;
  g_autofree char *layer = g_strdup_printf("layers.main={births: {mean: %f}, size: %f}",
                                           USUAL_BIRTHS_PER_S * count / USUAL_COUNT,
                                           USUAL_RADIUS_M * cbrt(USUAL_COUNT / count));
  Rig rigs[SEARCH_COUNT];
  for (Search search = SEARCH_TREE; search <= SEARCH_BRUTE; search++) {
    clip.overrides[0] = layer;
    clip.overrides[1] = search == SEARCH_TREE ? "search=tree" : "search=brute";
    rig_open(&rigs[search], &clip, shared, study->pool, error);
  }
  Trial trial = {.milliseconds = {INFINITY, INFINITY}};
  Frame *frame = &rigs[0].frame;
  if (study_ok(study) && shot_particles(&rigs[0].shot, frame, error))
    trial.particles = (double)frame_particle_count(frame);
  for (int run = 0; run < SEARCH_COUNT * (1 + study->repeats / 4) && study_ok(study); run++) {
    const double start_s = drawing_seconds(study->pool);
    rig_draw(&rigs[run % SEARCH_COUNT], frame, error);
    double *best = &trial.milliseconds[run % SEARCH_COUNT];
    *best = fmin(*best, 1000 * (drawing_seconds(study->pool) - start_s));
  }
  if (study_ok(study))
    trial.greatest_gap = greatest_gap(&rigs[0].picture.image, &rigs[1].picture.image);
  for (int search = 0; search < SEARCH_COUNT; search++) rig_close(&rigs[search]);
  return trial;
}

static double gain(const Trial *trial) {
  return trial->milliseconds[SEARCH_BRUTE] / trial->milliseconds[SEARCH_TREE];
}

static void conclude(const Trial *trials, int count, Table *conclusions) {
  const Trial *last = &trials[count - 1], *before = last - 1;
  double powers[SEARCH_COUNT];
  for (int search = 0; search < SEARCH_COUNT; search++)
    powers[search] = log(last->milliseconds[search] / before->milliseconds[search]) /
                     log(last->particles / before->particles);
  conclusions_add(conclusions,
                  "Baekkelund: a plain list may do for few particles, but many need the tree.",
                  gain(last) > 1.5 && gain(last) > gain(trials),
                  "Brute force takes %.1f times as long at %.0f particles, and %.1f times at %.0f.",
                  gain(trials), trials->particles, gain(last), last->particles);
  conclusions_add(
      conclusions, "Baekkelund: the tree takes the time from n squared to n log n.",
      powers[SEARCH_BRUTE] > 1.5,
      "At the top, time grows as n to the power %.2f without it, and %.2f with it. Our "
      "march never sorts a ray's spheres, which is where the paper's square comes from.",
      powers[SEARCH_BRUTE], powers[SEARCH_TREE]);
}

void study_tree(const Study *study, const ClipRequest *fractal, Table *conclusions) {
  static const Column columns[] = {{"particles", "Particles", 0},
                                   {"tree_ms", "Tree (ms)", THREE_FIGURES},
                                   {"brute_ms", "Brute force (ms)", THREE_FIGURES},
                                   {"ratio", "Ratio", 2},
                                   {"greatest_gap", "Pictures differ by (codes)", 0},
                                   {0}};
  CompareRequest shared = study_request(study, 640, 480, 1);
  shared.shot.device = DEVICE_CPU;
  report_note(&shared.shot.reporter, "timing the tree against brute force");
  Table table = {"tree", "CPU time to prepare and march one frame of flame-fractal.", columns,
                 NULL};
  Chart chart = {"tree",
                 "The tree against brute force",
                 "One frame of flame-fractal.",
                 PLOT_MARKED_LINES,
                 .x = {"Particles", .logarithmic = true},
                 .y = {"CPU time (ms)", .logarithmic = true}};
  Trial trials[16] = {0};
  int count = 0;
  for (; LEAST_PARTICLES << 2 * count <= study->most_particles; count++) {
    const Trial *trial = &trials[count];
    trials[count] = run_trial(study, *fractal, &shared, LEAST_PARTICLES << 2 * count);
    table_number(&table, trial->particles);
    for (int search = 0; search < SEARCH_COUNT; search++)
      table_number(&table, trial->milliseconds[search]);
    table_number(&table, gain(trial));
    table_number(&table, trial->greatest_gap);
  }
  for (int search = 0; search < SEARCH_COUNT; search++) {
    chart_series(&chart, search == SEARCH_TREE ? "tree" : "brute force", search, false);
    for (int index = 0; index < count; index++)
      chart_point(&chart, trials[index].particles, trials[index].milliseconds[search]);
  }
  report_heading(study->report, "Baekkelund, Laszlo and Starr: the tree");
  report_text(
      study->report,
      "Both are the same march. Brute force tests every sphere against every tile of the "
      "picture, a vector at a time; testing each ray, as the paper would, costs more still.");
  report_table(study->report, &table);
  report_chart(study->report, &chart);
  if (count > 1) conclude(trials, count, conclusions);
}
