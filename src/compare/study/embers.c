// Chapter 4 of Wiggs, Empirical Comparison of Three Existing Methods for Simulating Embers in
// Computer-Generated Fire, 2006, with ember-flow as a fourth contestant.
#include "base/memory.h"
#include "compare/study/ember_trials.h"

enum { FEW_EMBERS = 100 };

// The thesis's figures 34 and 40. The ranks are for memory, time and looks.
static const MemoryClasses PUBLISHED_MEMORY[FLOW] = {{18, 8000, 18}, {68, 0, 44}, {60, 0, 0}};
static const int PUBLISHED_RANKS[FLOW][3] = {{3, 3, 1}, {2, 1, 2}, {1, 2, 3}};
// Its listing keeps two arrays of 19 reals at each of 11 by 11 by 21 nodes.
static const double LISTED_LATTICE_BYTES = 2 * 19 * 11 * 11 * 21 * 4;

typedef struct {
  MemoryClasses by_rule[CONTESTANT_COUNT], real[CONTESTANT_COUNT];
  double few_bytes[CONTESTANT_COUNT];
  double milliseconds[STRESS_COUNT][CONTESTANT_COUNT]; // summed over the populations
  CompareResult video;
} Results;

static const char *name_of(int contestant) { return CONTESTANTS[contestant].source; }

static double total_bytes(MemoryClasses classes, double population) {
  return classes.ember * population + classes.common + classes.implementation;
}

// The least population at which the lattice takes less memory than a rival; NaN if it never does.
static double overtaking(const MemoryClasses *classes, Contestant rival) {
  const double saving = classes[rival].ember - classes[LATTICE].ember;
  return saving > 0
             ? floor((total_bytes(classes[LATTICE], 0) - total_bytes(classes[rival], 0)) / saving) +
                   1
             : NAN;
}

static void measure_memory(const Study *study, Pool *pool, Results *results, Chart *chart) {
  static const int populations[] = {1, 10, FEW_EMBERS, 1000, 3000, 10000, 30000, 100000, 1000000};
  const int most = populations[COUNT_OF(populations) - 1];
  for (Contestant contestant = 0; contestant < CONTESTANT_COUNT; contestant++) {
    MemoryClasses *real = &results->real[contestant];
    chart_series(chart, name_of(contestant), (int)contestant, false);
    for (int index = 0; index < COUNT_OF(populations); index++) {
      const Footprint footprint = ember_footprint(study, pool, contestant, populations[index]);
      // The step's locals are in registers. What stands for them is the job that its kernel reads.
      real->implementation = footprint.by_rule.implementation;
      if (populations[index] == 1) real->common = footprint.allocated;
      if (populations[index] == most)
        real->ember = (footprint.allocated - real->common) / (most - 1);
      if (populations[index] == FEW_EMBERS)
        results->few_bytes[contestant] = footprint.allocated + real->implementation;
      results->by_rule[contestant] =
          (MemoryClasses){footprint.by_rule.ember, footprint.by_rule.common, 0};
      chart_point(chart, populations[index], (footprint.allocated + real->implementation) / 1000);
    }
  }
}

static void add_classes(Table *table, int contestant, const char *count, MemoryClasses classes) {
  table_words(table, "%s", name_of(contestant));
  table_words(table, "%s", count);
  table_number(table, classes.ember);
  table_number(table, classes.common);
  table_number(table, classes.implementation);
}

static void show_overtaking(const Results *results, Report *report) {
  static const Column columns[] = {{"count", "Count", WORDS},
                                   {"tree", "Overtakes ember-tree at", 0},
                                   {"cubic", "Overtakes ember-cubic at", 0},
                                   {0}};
  MemoryClasses listed[FLOW];
  memcpy(listed, PUBLISHED_MEMORY, sizeof listed);
  listed[LATTICE].common = LISTED_LATTICE_BYTES;
  const struct {
    const char *name;
    const MemoryClasses *classes;
  } counts[] = {{"thesis", PUBLISHED_MEMORY},
                {"its rule, on its own listing's lattice", listed},
                {"its rule, on our variables", results->by_rule},
                {"real bytes", results->real}};
  Table table = {"overtaking", "The number of embers from which the lattice takes less memory.",
                 columns, NULL};
  for (int index = 0; index < COUNT_OF(counts); index++) {
    table_words(&table, "%s", counts[index].name);
    table_number(&table, overtaking(counts[index].classes, TREE));
    table_number(&table, overtaking(counts[index].classes, CUBIC));
  }
  report_table(report, &table);
}

static void show_memory(const Study *study, Pool *pool, Results *results) {
  static const Column columns[] = {{"method", "Method", WORDS},
                                   {"count", "Count", WORDS},
                                   {"ember_bytes", "Each ember", 0},
                                   {"common_bytes", "Common", 0},
                                   {"implementation_bytes", "Implementation", 0},
                                   {0}};
  Report *report = study->report;
  Chart real = {"memory",
                "Memory against population, in real bytes",
                "What our simulations allocate.",
                PLOT_MARKED_LINES,
                .x = {"Embers alive", .logarithmic = true},
                .y = {"Memory (kB)", .logarithmic = true}};
  Chart published = {"memory-thesis",
                     "Memory against population, by the thesis",
                     "Its figure 35, drawn again from its figure 34.",
                     PLOT_LINES,
                     .x = {"Embers alive", .from_zero = true},
                     .y = {"Memory (kB)", .from_zero = true}};
  measure_memory(study, pool, results, &real);
  Table table = {"memory", "Bytes by class. The thesis's rows are its figure 34.", columns, NULL};
  for (Contestant contestant = 0; contestant < CONTESTANT_COUNT; contestant++) {
    const MemoryClasses by_rule = results->by_rule[contestant];
    if (contestant != FLOW) {
      add_classes(&table, (int)contestant, "thesis", PUBLISHED_MEMORY[contestant]);
      chart_series(&published, name_of((int)contestant), (int)contestant, false);
      for (int population = 0; population <= 400; population += 400)
        chart_point(&published, population,
                    total_bytes(PUBLISHED_MEMORY[contestant], population) / 1000);
    }
    add_classes(&table, (int)contestant, "its rule, on our variables",
                (MemoryClasses){by_rule.ember, by_rule.common, NAN});
    add_classes(&table, (int)contestant, "real bytes", results->real[contestant]);
  }
  report_heading(report, "Memory");
  report_text(
      report,
      "The thesis counts variables: 4 bytes for a real, 2 for an integer and none for a "
      "constant. Its 8,000 common bytes would hold 2,000 reals, but its listing keeps 38 at "
      "each of 2,541 nodes, which is 386,232 bytes by the same rule. Real bytes are what is "
      "allocated, with padding and the spare rows that a frame is gathered in. Our step keeps "
      "its locals in registers, so the real figure for that class is the method's state.");
  report_table(report, &table);
  show_overtaking(results, report);
  report_chart(report, &published);
  report_chart(report, &real);
}

static void show_stress(const Study *study, Pool *pool, Stress stress, Results *results) {
  static const Column raw_columns[] = {{"method", "", WORDS},
                                       {"population", "", 0},
                                       {"mean_ms", "", 0},
                                       {"deviation_ms", "", 0},
                                       {"mean_steps", "", 0},
                                       {"repeats", "", 0},
                                       {0}};
  static const Column columns[] = {{"population", "Embers", 0},
                                   {"lattice_ms", "ember-lattice (ms)", THREE_FIGURES},
                                   {"tree_ms", "ember-tree (ms)", THREE_FIGURES},
                                   {"cubic_ms", "ember-cubic (ms)", THREE_FIGURES},
                                   {"flow_ms", "ember-flow (ms)", THREE_FIGURES},
                                   {0}};
  const bool concurrent = stress == CONCURRENT;
  const FrameRange populations = concurrent ? study->concurrent : study->sequential;
  const char *name = concurrent ? "concurrent" : "sequential";
  Table raw = {concurrent ? "concurrent-runs" : "sequential-runs", "", raw_columns, NULL};
  Table table = {name,
                 concurrent ? "Concurrent: all are born at once."
                            : "Sequential: each is born when the one before has died.",
                 columns, NULL};
  Chart chart = {name,
                 concurrent ? "Concurrent embers" : "Sequential embers",
                 concurrent ? "The thesis's figure 37. Bars are one standard deviation."
                            : "The thesis's figure 36. Bars are one standard deviation.",
                 PLOT_MARKED_LINES,
                 .x = {"Embers", .from_zero = true},
                 .y = {"CPU time (ms)", .logarithmic = true}};
  const int count = frame_range_count(populations);
  double means[MAX_POPULATIONS * CONTESTANT_COUNT] = {0};
  for (Contestant contestant = 0; contestant < CONTESTANT_COUNT && study_ok(study); contestant++) {
    report_note(&study->shared.shot.reporter, "%s stress test of %s", name,
                name_of((int)contestant));
    chart_series(&chart, name_of((int)contestant), (int)contestant, false);
    for (int index = 0; index < count; index++) {
      const int population = frame_range_at(populations, index);
      const StressResult result = ember_stress(study, pool, contestant, stress, population);
      const double mean = result.milliseconds.mean,
                   deviation = moments_deviation(&result.milliseconds);
      means[index * CONTESTANT_COUNT + contestant] = mean;
      results->milliseconds[stress][contestant] += mean;
      chart_range(&chart, population, mean, mean - deviation, mean + deviation);
      table_words(&raw, "%s", name_of((int)contestant));
      const double numbers[] = {population, mean, deviation, result.steps.mean, result.steps.count};
      for (int column = 0; column < COUNT_OF(numbers); column++)
        table_number(&raw, numbers[column]);
    }
  }
  for (int cell = 0; cell < count * CONTESTANT_COUNT; cell++) {
    if (cell % CONTESTANT_COUNT == 0)
      table_number(&table, frame_range_at(populations, cell / CONTESTANT_COUNT));
    table_number(&table, means[cell]);
  }
  report_data(study->report, &raw);
  report_table(study->report, &table);
  report_chart(study->report, &chart);
}

static void show_video(const Study *study, Results *results) {
  CompareRequest request = study_request(study, 480, 720, 250);
  request.layouts[request.layout_count++] = LAYOUT_ROW;
  for (int contestant = 0; contestant < CONTESTANT_COUNT; contestant++)
    study_add_clip(&request, CONTESTANTS[contestant]);
  report_heading(study->report, "Looks");
  report_text(study->report,
              "The thesis's figure 39: precalculated, and played at 50 frames a second. All four "
              "share a camera and a shutter, and the fire that ember-flow rides is hidden.");
  results->video = study_compare(study, &request, "");
}

// From 1, among the first `count`.
static int rank_of(const double *values, int count, Contestant contestant) {
  int rank = 1;
  for (int other = 0; other < count; other++) rank += values[other] < values[contestant];
  return rank;
}

static void show_ranking(const Results *results, Report *report) {
  static const Column columns[] = {{"method", "Method", WORDS},
                                   {"thesis_memory", "Memory, thesis", 0},
                                   {"memory", "Memory, here", 0},
                                   {"thesis_time", "Time, thesis", 0},
                                   {"sequential_time", "Time, sequential", 0},
                                   {"concurrent_time", "Time, concurrent", 0},
                                   {"thesis_looks", "Looks, thesis", 0},
                                   {0}};
  Table table = {
      "ranking",
      "The thesis's figure 40 beside ours; 1 is best. Memory is at 100 embers. Looks are "
      "not ranked here: that takes people's votes, which --blind collects.",
      columns, NULL};
  for (Contestant contestant = 0; contestant < CONTESTANT_COUNT; contestant++) {
    const int *published = contestant == FLOW ? NULL : PUBLISHED_RANKS[contestant];
    table_words(&table, "%s", name_of((int)contestant));
    table_number(&table, published ? (double)published[0] : NAN);
    table_number(&table, rank_of(results->few_bytes, CONTESTANT_COUNT, contestant));
    table_number(&table, published ? (double)published[1] : NAN);
    for (int stress = 0; stress < STRESS_COUNT; stress++)
      table_number(&table, rank_of(results->milliseconds[stress], CONTESTANT_COUNT, contestant));
    table_number(&table, published ? (double)published[2] : NAN);
  }
  report_table(report, &table);
}

static void show_conclusions(const Results *results, Report *report) {
  const double *bytes = results->few_bytes, *alone = results->milliseconds[SEQUENTIAL],
               *together = results->milliseconds[CONCURRENT];
  const ClipSummary *clips = results->video.clips;
  const double first = overtaking(results->real, TREE), second = overtaking(results->real, CUBIC);
  Table table = conclusions_table();
  conclusions_add(&table, "With few embers the cubic takes least memory, and the lattice most.",
                  bytes[CUBIC] < bytes[TREE] && bytes[TREE] < bytes[LATTICE],
                  "At %d embers: cubic %.0f kB, tree %.0f kB, lattice %.0f kB.", FEW_EMBERS,
                  bytes[CUBIC] / 1000, bytes[TREE] / 1000, bytes[LATTICE] / 1000);
  conclusions_add(&table, "The lattice takes least memory from between 150 and 190 embers.",
                  first >= 150 && second <= 191,
                  "It passes the tree at %.0f and the cubic at %.0f.", first, second);
  conclusions_add(&table,
                  "The lattice is slowest of the three. Its charts' axes are compressed 625 times "
                  "(sequential) and 10 times (concurrent).",
                  rank_of(alone, FLOW, LATTICE) == 3 && rank_of(together, FLOW, LATTICE) == 3,
                  "It takes %.0f times the tree's time sequentially, and %.1f times concurrently.",
                  alone[LATTICE] / alone[TREE], together[LATTICE] / together[TREE]);
  conclusions_add(&table, "The tree is slightly quicker than the cubic.",
                  alone[TREE] < alone[CUBIC] && together[TREE] < together[CUBIC],
                  "It takes %.2f times the cubic's time sequentially, and %.2f times concurrently.",
                  alone[TREE] / alone[CUBIC], together[TREE] / together[CUBIC]);
  conclusions_add(&table, "Of the three, the cubic's embers bunch.",
                  clips[CUBIC].bunching > fmax(clips[TREE].bunching, clips[LATTICE].bunching),
                  "Bunching: cubic %.1f, tree %.1f, lattice %.1f, flow %.1f.",
                  clips[CUBIC].bunching, clips[TREE].bunching, clips[LATTICE].bunching,
                  clips[FLOW].bunching);
  const double corners = clips[TREE].cornering_percent;
  if (!isnan(corners)) // as it is if the video is one frame
    conclusions_add(&table, "The tree shows in its embers' paths.",
                    corners >
                        fmax(clips[CUBIC].cornering_percent, clips[LATTICE].cornering_percent),
                    "Cornering: tree %.0f%%, cubic %.0f%%, lattice %.0f%%, flow %.0f%%.", corners,
                    clips[CUBIC].cornering_percent, clips[LATTICE].cornering_percent,
                    clips[FLOW].cornering_percent);
  conclusions_add(&table, "The lattice looks best, and the tree is the best compromise.",
                  NOT_TESTED, "Both rest on a ranking by eye.");
  report_table(report, &table);
}

void study_embers(const Study *study) {
  Report *report = study->report;
  Pool *one_thread = pool_create(1, report->error);
  if (!one_thread) return;
  Results results = {0};
  report_text(report,
              "Chapter 4 of Wiggs's thesis of 2006, run again. Its LBM is ember-lattice, its 3D "
              "Fractal ember-tree, and its Particle System ember-cubic. ember-flow is ours, and is "
              "charged for a coarse fire whose air it rides, as ember-lattice is for its lattice.");
  show_memory(study, one_thread, &results);
  report_heading(report, "Time");
  report_text(report,
              "CPU time on one thread until the last ember has died: the mean of %d runs, with "
              "drawing %s. The thesis shows its times only as charts, with a second axis for the "
              "lattice; here one logarithmic axis holds all.",
              study->repeats, study->draws ? "on, at 50 frames a second" : "off");
  for (Stress stress = 0; stress < STRESS_COUNT; stress++)
    show_stress(study, one_thread, stress, &results);
  pool_destroy(one_thread);
  show_video(study, &results);
  report_heading(report, "Ranking and conclusions");
  show_ranking(&results, report);
  show_conclusions(&results, report);
}
