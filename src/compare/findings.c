#include "compare/findings.h"

#include "base/memory.h"
#include "compare/sheets.h"

typedef struct {
  const Record *record;
  const Lineup *lineup;
  const CompareResult *result;
  Report *report;
} Findings;

typedef enum { ALL_TOPICS, COST, LIKENESS, MOTION, EMBERS } Topic;

#define AT(field) offsetof(ClipSummary, field)
static const struct {
  Topic topic;
  size_t offset;
  Column column;
} FIELDS[] = {
    {COST, AT(cpu_seconds[STAGE_READ]), {"read_s", "Read (s)", 2}},
    {COST, AT(cpu_seconds[STAGE_SIMULATE]), {"simulate_s", "Simulate (s)", 2}},
    {COST, AT(cpu_seconds[STAGE_TREE]), {"tree_s", "Tree (s)", 2}},
    {COST, AT(cpu_seconds[STAGE_MARCH]), {"march_s", "March (s)", 2}},
    {COST, AT(cpu_seconds[STAGE_FILM]), {"film_s", "Film (s)", 2}},
    {COST, AT(all_cpu_seconds), {"total_s", "In all (s)", 2}},
    {COST, AT(memory_mb), {"memory_mb", "Memory (MB)", 1}},
    {COST, AT(particles), {"max_particles", "Most particles", 0}},
    {LIKENESS, AT(psnr_db), {"psnr_db", "PSNR (dB)", 2}},
    {LIKENESS, AT(ssim), {"ssim", "SSIM", 4}},
    {LIKENESS, AT(flip), {"flip", "FLIP", 4}},
    {LIKENESS, AT(worst_flip), {"worst_flip", "FLIP, worst frame", 4}},
    {MOTION, AT(height_m), {"flame_height_m", "Flame height (m)", 2}},
    {MOTION, AT(height_deviation_m), {"flame_height_deviation_m", "Its deviation (m)", 2}},
    {MOTION, AT(height_px), {"flame_height_px", "Tip above bottom (px)", 0}},
    {MOTION, AT(luminance), {"luminance", "Mean luminance", THREE_FIGURES}},
    {MOTION, AT(flicker_hz), {"flicker_hz", "Flicker peak (Hz)", 2}},
    {MOTION, AT(flicker_percent), {"flicker_percent", "Flicker depth (%)", 1}},
    {MOTION, AT(change_percent), {"change_percent", "Change a frame (%)", THREE_FIGURES}},
    {EMBERS, AT(bunching), {"bunching", "Bunching", 2}},
    {EMBERS, AT(bunching_height_m), {"bunching_height_m", "At height (m)", 2}},
    {EMBERS, AT(turn_degrees), {"turn_degrees", "Mean turn (degrees)", 2}},
    {EMBERS, AT(straight_percent), {"straight_percent", "Straight (%)", 1}},
    {EMBERS, AT(cornering_percent), {"cornering_percent", "Cornering (%)", 1}}};

static void show_topic(const Findings *findings, Topic topic, const char *name,
                       const char *caption) {
  Column columns[COUNT_OF(FIELDS) + 2] = {{"clip", "Clip", WORDS}};
  Table table = {name, caption, columns, NULL};
  for (int clip = 0; clip < findings->lineup->count; clip++) {
    const ClipRecord *own = &findings->record->clips[clip];
    if ((topic == LIKENESS && own->standing == NO_REFERENCE) || (topic == EMBERS && !own->embers))
      continue;
    table_words(&table, "%s", lineup_label(findings->lineup, clip));
    for (int field = 0, column = 1; field < COUNT_OF(FIELDS); field++) {
      if (topic != ALL_TOPICS && FIELDS[field].topic != topic) continue;
      columns[column++] = FIELDS[field].column;
      const char *summary = (const char *)&findings->result->clips[clip];
      table_number(&table, *(const double *)(summary + FIELDS[field].offset));
    }
  }
  (topic == ALL_TOPICS ? report_data : report_table)(findings->report, &table);
}

static void begin_series(const Findings *findings, Chart *chart, int clip) {
  chart_series(chart, lineup_label(findings->lineup, clip), clip, false);
}

// A chart with nothing to draw is left out.
static void show_trace(const Findings *findings, Measure measure, Chart chart) {
  const int count = findings->result->frame_count;
  for (int clip = 0; clip < findings->lineup->count && count > 1; clip++) {
    const Trace *trace = &findings->record->clips[clip].traces[measure];
    if (!trace->all.count || (measure == MEASURE_SQUARED_ERROR && trace->all.mean == 0)) continue;
    begin_series(findings, &chart, clip);
    for (int first = 0; first < count; first += trace->stride) {
      const double value = moments_mean(&trace->points[first / trace->stride]);
      chart_point(
          &chart,
          lineup_time_s(findings->lineup, first + (MIN(trace->stride, count - first) - 1) / 2.0),
          measure == MEASURE_SQUARED_ERROR ? psnr_db(value) : value);
    }
  }
  chart.x.title = "Time (s)";
  if (chart.series_count) report_chart(findings->report, &chart);
}

static void show_cost(const Findings *findings) {
  static const char *const stages[] = {"read", "simulate", "tree", "march", "film"};
  Report *report = findings->report;
  g_autofree char *caption = g_strdup_printf(
      "CPU seconds for %d frames, summed over threads, with the warm-up. Memory is the most that a "
      "clip's simulation, particles and renderer held.%s",
      findings->result->frame_count,
      findings->result->on_cuda ? " The work ran on a GPU, whose own time is not CPU time." : "");
  show_topic(findings, COST, "cost", caption);
  if (findings->lineup->request->brief) return;
  Chart chart = {"time",
                 "Time by stage",
                 "What each clip cost.",
                 PLOT_BARS,
                 .x = {.title = "CPU time a frame (ms)"},
                 .row_count = findings->lineup->count};
  for (int stage = 0; stage < COUNT_OF(stages); stage++) {
    chart_series(&chart, stages[stage], stage, false);
    for (int clip = 0; clip < chart.row_count; clip++) {
      const double seconds = fmax(findings->result->clips[clip].cpu_seconds[stage], 0);
      chart.rows[clip] = lineup_label(findings->lineup, clip);
      chart_point(&chart, 1000 * seconds / findings->result->frame_count, clip);
    }
  }
  report_chart(report, &chart);
  show_trace(findings, MEASURE_PARTICLES,
             (Chart){"particles", "Particles", "In each frame's visible layers.",
                     .y = {"Particles", .from_zero = true}});
}

static void show_likeness(const Findings *findings) {
  const CompareRequest *request = findings->lineup->request;
  g_autofree char *caption = g_strdup_printf(
      "Against %s, on the panels' 8-bit sRGB codes before labels and encoding. Higher PSNR and "
      "SSIM, and lower FLIP, are more alike.",
      lineup_label(findings->lineup, request->reference));
  show_topic(findings, LIKENESS, "likeness", caption);
  show_trace(findings, MEASURE_SQUARED_ERROR,
             (Chart){"psnr", "PSNR",
                     "Frames that equal the reference's have no finite PSNR, and are left out.",
                     .y = {.title = "PSNR (dB)"}});
  show_trace(findings, MEASURE_SSIM,
             (Chart){"ssim", "Structural similarity", "In windows of 7 by 7 pixels.",
                     .y = {.title = "SSIM (1 is equal)"}});
  show_trace(findings, MEASURE_FLIP,
             (Chart){"flip", "Perceived difference", "At 67 pixels a degree.",
                     .y = {"Mean FLIP (0 is equal)", .from_zero = true}});
  error_maps_show(findings->record, findings->report);
}

static void show_flicker(const Findings *findings) {
  Chart chart = {"flicker", "Flicker spectrum", "Of the picture's mean luminance.",
                 .x = {"Frequency (Hz)", .from_zero = true},
                 .y = {"Amplitude (% of the mean)", .from_zero = true}};
  for (int clip = 0; clip < findings->lineup->count; clip++) {
    const Spectrum *spectrum = &findings->record->clips[clip].flicker;
    if (!spectrum->segments) return;
    begin_series(findings, &chart, clip);
    for (int bin = 1; bin <= spectrum->window / 2; bin++)
      chart_point(&chart, bin * lineup_items_per_s(findings->lineup) / spectrum->window,
                  100 * spectrum_amplitude(spectrum, bin));
  }
  report_chart(findings->report, &chart);
}

static void show_motion(const Findings *findings) {
  show_topic(findings, MOTION, "motion",
             "From the pictures alone. Flicker depth is the standard deviation of the mean "
             "luminance, against its mean. Change is the mean step of a code, against 255.");
  bool in_metres = true;
  for (int clip = 0; clip < findings->lineup->count; clip++)
    in_metres &= isnan(findings->result->clips[clip].height_m) ==
                 isnan(findings->result->clips[clip].height_px);
  show_trace(findings, in_metres ? MEASURE_HEIGHT_M : MEASURE_HEIGHT_PX,
             (Chart){"flame-height", "Flame height",
                     "Of the highest flame that is wider than an ember.",
                     .y = {in_metres ? "Height of the tip (m)" : "Tip above the bottom (px)",
                           .from_zero = true}});
  show_flicker(findings);
  show_trace(findings, MEASURE_CHANGE_PERCENT,
             (Chart){"change", "Frame-to-frame change", "The mean over all pixels.",
                     .y = {"Change (% of full scale)", .from_zero = true}});
}

static void show_ember_charts(const Findings *findings, double low_m, double high_m) {
  Chart heights = {"ember-heights", "Bunching with height",
                   "A peak is a height at which embers gather.", .x = {.title = "Height (m)"},
                   .y = {"Share of the embers (% per m)", .from_zero = true}},
        turns = {"ember-turns", "Turn angles",
                 "From one frame's heading to the next's. Lone peaks are corners.",
                 .x = {"Turn (degrees)", .from_zero = true},
                 .y = {"Share of the turns (% per degree)", .logarithmic = true}};
  double sharpest = 15;
  for (int clip = 0; clip < findings->lineup->count; clip++) {
    const Embers *embers = findings->record->clips[clip].embers;
    while (embers && embers_turns_between(embers, sharpest, 180) > 0.02) sharpest += 15;
  }
  turns.x.to = sharpest;
  turns.y.from = 0.01, turns.y.to = 100;
  const double band_m = (high_m - low_m) / 60;
  for (int clip = 0; clip < findings->lineup->count; clip++) {
    const Embers *embers = findings->record->clips[clip].embers;
    if (!embers || !embers->ember_count) continue;
    begin_series(findings, &heights, clip);
    for (int band = 0; band < 60; band++) {
      const double from_m = low_m + band * band_m;
      chart_point(&heights, from_m + band_m / 2,
                  100 * embers_between(embers, from_m, from_m + band_m) / band_m);
    }
    if (embers->turn_count) begin_series(findings, &turns, clip);
    // Sharp turns are rare, so their bins are wider.
    for (int degrees = 0, width = 1; embers->turn_count && degrees <= sharpest; degrees += width) {
      const double from = fmax(degrees - width / 2.0, 0);
      width = degrees < 30 ? 1 : 5;
      const double to = fmin(degrees + width / 2.0, 180);
      chart_point(&turns, degrees, 100 * embers_turns_between(embers, from, to) / (to - from));
    }
  }
  report_chart(findings->report, &heights);
  if (turns.series_count) report_chart(findings->report, &turns);
}

static void show_embers(const Findings *findings) {
  double low_m = INFINITY, high_m = -INFINITY;
  for (int clip = 0; clip < findings->lineup->count; clip++) {
    const Embers *embers = findings->record->clips[clip].embers;
    if (!embers) continue;
    low_m = fmin(low_m, embers_height_m(embers, 0.001));
    high_m = fmax(high_m, embers_height_m(embers, 0.98));
  }
  if (!(low_m < high_m)) return;
  report_heading(findings->report, "Ember paths");
  show_topic(
      findings, EMBERS, "embers",
      "Bunching is how full the fullest tenth of the column is: 1 is even. A turn under half "
      "a degree is straight. Cornering is the share of all turning that the sharpest 5% of "
      "the turns do: 5 for a circle, and 100 for straight lines with corners.");
  show_ember_charts(findings, low_m, high_m);
}

void findings_show(const Record *record, const CompareResult *result, Report *report) {
  const Findings findings = {record, record->lineup, result, report};
  const bool brief = record->lineup->request->brief;
  show_topic(&findings, ALL_TOPICS, "measures", "");
  if (record->likeness.job.count) {
    if (!brief) report_heading(report, "Against the reference");
    show_likeness(&findings);
  }
  if (!brief) {
    show_embers(&findings);
    report_heading(report, "Light and motion");
    show_motion(&findings);
    report_heading(report, "Cost");
  }
  show_cost(&findings);
}

void findings_show_inputs(const Lineup *lineup, Report *report) {
  static const Column columns[] = {{"clip", "Clip", WORDS},
                                   {"source", "Source", WORDS},
                                   {"kind", "Kind", WORDS},
                                   {"fitting", "To fit", WORDS},
                                   {0}};
  static const char *const kinds[] = {"still", "sequence", "video"};
  g_autofree char *caption = g_strdup_printf(
      "%d frames at %g a second, in panels of %dx%d.", frame_range_count(lineup->frames),
      lineup_items_per_s(lineup), lineup->size_px[0], lineup->size_px[1]);
  Table table = {"inputs", caption, columns, NULL};
  for (const Clip *clip = lineup->clips; clip < lineup->clips + lineup->count; clip++) {
    g_autofree char *source = printable_text(clip->request->source);
    table_words(&table, "%s", clip->request->label);
    table_words(&table, "%s", source);
    table_words(&table, "%s", clip->scene ? "scene" : kinds[clip->footage.kind]);
    if (clip->fitting->len)
      table_words(&table, "%s", clip->fitting->str);
    else
      table_number(&table, NAN);
  }
  (lineup->request->brief ? report_data : report_table)(report, &table);
}
