#include "compare/record.h"

#include "base/memory.h"
#include "render/camera.h"
#include "sim/method.h"

static const double USUAL_EXPOSURE_S = 1;

// After the first three, in the order of Measure, but with PSNR for the squared error.
static const Column COLUMNS[] = {{"clip", "", WORDS},
                                 {"frame", "", 0},
                                 {"time_s", "", 0},
                                 {"particles", "", 0},
                                 {"flame_height_px", "", 0},
                                 {"flame_height_m", "", 0},
                                 {"luminance", "", 0},
                                 {"change_percent", "", 0},
                                 {"psnr_db", "", 0},
                                 {"ssim", "", 0},
                                 {"flip", "", 0},
                                 {0}};
static const Table FRAMES = {.columns = COLUMNS};

static bool layer_has_flame(const Layer *layer) {
  return layer->visible && !layer_has_embers(layer) && layer->shade.model != MODEL_SMOKE &&
         layer->shade.model != MODEL_SCATTER;
}

static bool start_clip(Record *record, int index, int standing, Error *error) {
  const Lineup *lineup = record->lineup;
  const Scene *scene = lineup->clips[index].scene;
  ClipRecord *clip = &record->clips[index];
  clip->standing = standing;
  clip->has_flame = !scene;
  for (int layer = 0; scene && layer < scene->layer_count; layer++) {
    clip->has_flame |= layer_has_flame(&scene->layers[layer]);
    if (!clip->embers && layer_has_embers(&scene->layers[layer]))
      clip->embers = memory_zeroed(1, sizeof(Embers), error);
  }
  const int count = frame_range_count(lineup->frames);
  for (int measure = 0; measure < MEASURE_COUNT; measure++)
    clip->traces[measure].stride = trace_stride(count);
  spectrum_start(&clip->flicker, count);
  return activity_start(&clip->activity, &record->loops, lineup->size_px, error);
}

bool record_open(Record *record, const Lineup *lineup, Report *report) {
  const CompareRequest *request = lineup->request;
  Error *error = report->error;
  record->lineup = lineup;
  const double exposure_s = request->exposure_s ? request->exposure_s : USUAL_EXPOSURE_S;
  record->exposed_items = (int)CLAMP(round(exposure_s * lineup_items_per_s(lineup)), 1,
                                     frame_range_count(lineup->frames));
  if (!pixel_loops_choose(&record->loops, request->shot.lanes, error)) return false;
  int tested = 0;
  for (int index = 0; index < lineup->count; index++) {
    const bool is_tested = request->reference != NO_REFERENCE && request->reference != index;
    if (!start_clip(record, index, is_tested ? tested++ : NO_REFERENCE, error)) return false;
  }
  if (!likeness_start(&record->likeness, &record->loops, lineup->size_px, tested, error) ||
      !report_draft(report, "frames.csv", &record->csv) ||
      !report_draft(report, "frames.json", &record->json))
    return false;
  table_write_start(&FRAMES, AS_CSV, record->csv.stream);
  table_write_start(&FRAMES, AS_JSON, record->json.stream);
  return true;
}

bool record_particles(Record *record, int item, Take *takes, Error *error) {
  const Lineup *lineup = record->lineup;
  for (int index = 0; index < lineup->count; index++) {
    const Clip *clip = &lineup->clips[index];
    if (!record->clips[index].embers) continue;
    Frame *frame = &takes[clip->simulator].frame;
    for (int layer = 0; layer < clip->scene->layer_count; layer++)
      if (layer_has_embers(&clip->scene->layers[layer]))
        device_move_particles(clip->shot.rendering, &frame->layers[layer], false);
    if (!device_finish(clip->shot.rendering, error)) return false;
    const int before = frame->number - (item ? lineup->frames.step : 0);
    embers_add(record->clips[index].embers, clip->scene, frame->layers,
               scene_time_s(clip->scene, frame->number) - scene_time_s(clip->scene, before));
  }
  return true;
}

// Where the ray through that height of the middle column meets the vertical through `look_at`.
static double world_height_m(const Scene *scene, int frame, double share_of_height) {
  const double time_s = scene_time_s(scene, frame);
  const Camera camera = camera_at(scene, time_s);
  const CameraSettings settings = scene_camera(scene, time_s);
  const double *down = camera.axes[1], *forward = camera.axes[2];
  const double lower = (0.5 - share_of_height) * camera.view.height_px / camera.view.focal_px;
  double from_m[3], along[3], ahead_m = 0, rate = 0;
  for (int axis = 0; axis < 3; axis++) {
    from_m[axis] = camera.eye_m[axis] + (camera.view.parallel ? lower * down[axis] : 0);
    along[axis] = forward[axis] + (camera.view.parallel ? 0 : lower * down[axis]);
  }
  for (int axis = 0; axis < 2; axis++) {
    ahead_m += (settings.look_at_m[axis] - from_m[axis]) * forward[axis];
    rate += along[axis] * forward[axis];
  }
  return rate > 0.05 ? from_m[2] + along[2] * ahead_m / rate : NAN;
}

static void read_measures(const Record *record, int index, int item, const Take *takes,
                          double values[MEASURE_COUNT]) {
  const Lineup *lineup = record->lineup;
  const Clip *clip = &lineup->clips[index];
  const ClipRecord *own = &record->clips[index];
  const Score score = own->standing == NO_REFERENCE
                          ? (Score){NAN, NAN, NAN}
                          : record->likeness.standings[own->standing].latest;
  values[MEASURE_PARTICLES] = clip->scene ? (double)takes[index].particle_count : NAN;
  values[MEASURE_HEIGHT_PX] = own->has_flame ? own->activity.tip_px : NAN;
  values[MEASURE_HEIGHT_M] =
      clip->scene && !clip->request->own_size
          ? world_height_m(clip->scene, clip_frame(clip, frame_range_at(lineup->frames, item)),
                           values[MEASURE_HEIGHT_PX] / lineup->size_px[1])
          : NAN;
  values[MEASURE_LUMINANCE] = own->activity.luminance;
  values[MEASURE_CHANGE_PERCENT] = 100 * own->activity.change;
  values[MEASURE_SQUARED_ERROR] = score.squared_error;
  values[MEASURE_SSIM] = score.ssim;
  values[MEASURE_FLIP] = score.flip;
}

void record_pictures(Record *record, int item, const Take *takes) {
  const Lineup *lineup = record->lineup;
  const int frame = frame_range_at(lineup->frames, item);
  const Image *tested[MAX_CLIPS];
  for (int index = 0; index < lineup->count; index++) {
    ClipRecord *clip = &record->clips[index];
    activity_add(&clip->activity, lineup->pool, takes[index].panel, item < record->exposed_items);
    if (clip->standing != NO_REFERENCE) tested[clip->standing] = takes[index].panel;
  }
  if (record->likeness.job.count)
    likeness_add(&record->likeness, lineup->pool, frame, takes[lineup->request->reference].panel,
                 tested);
  Table rows = FRAMES;
  for (int index = 0; index < lineup->count; index++) {
    ClipRecord *clip = &record->clips[index];
    const Take *source = &takes[lineup->clips[index].simulator];
    clip->most_particles = MAX(clip->most_particles, takes[index].particle_count);
    clip->most_bytes =
        MAX(clip->most_bytes, source->simulation_bytes + takes[index].rendering_bytes);
    double values[MEASURE_COUNT];
    read_measures(record, index, item, takes, values);
    spectrum_add(&clip->flicker, values[MEASURE_LUMINANCE]);
    table_words(&rows, "%s", lineup_label(lineup, index));
    table_number(&rows, frame);
    table_number(&rows, lineup_time_s(lineup, item));
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
      trace_add(&clip->traces[measure], item, values[measure]);
      table_number(&rows,
                   measure == MEASURE_SQUARED_ERROR ? psnr_db(values[measure]) : values[measure]);
    }
  }
  table_write_rows(&rows, AS_CSV, !item, record->csv.stream);
  table_write_rows(&rows, AS_JSON, !item, record->json.stream);
  table_clear(&rows);
}

// Clips that draw the same particles each show what making them cost.
static void summarise_cost(const Record *record, int index, ClipSummary *summary) {
  const Clip *clip = &record->lineup->clips[index];
  for (int stage = 0; stage < STAGE_COUNT; stage++) {
    const bool shared = stage != STAGE_TREE && stage != STAGE_MARCH && stage != STAGE_FILM;
    const Clip *payer = shared ? &record->lineup->clips[clip->simulator] : clip;
    summary->cpu_seconds[stage] = 1e-9 * (double)payer->ledger.cpu_nanoseconds[stage];
    summary->all_cpu_seconds += summary->cpu_seconds[stage];
    if (!clip->scene && stage != STAGE_READ) summary->cpu_seconds[stage] = NAN;
  }
  summary->memory_mb = clip->scene ? 1e-6 * (double)record->clips[index].most_bytes : NAN;
  summary->particles = clip->scene ? (double)record->clips[index].most_particles : NAN;
}

static void summarise_embers(const Embers *embers, ClipSummary *summary) {
  const Bunching bunching = embers ? embers_bunching(embers) : (Bunching){NAN, NAN};
  summary->bunching = bunching.factor;
  summary->bunching_height_m = bunching.height_m;
  summary->turn_degrees = embers ? embers_mean_turn_degrees(embers) : NAN;
  summary->straight_percent = embers ? 100 * embers_turns_between(embers, 0, 0.5) : NAN;
  summary->cornering_percent = embers ? 100 * embers_cornering(embers) : NAN;
}

ClipSummary record_summary(const Record *record, int index) {
  const ClipRecord *clip = &record->clips[index];
  const Trace *traces = clip->traces;
  const Moments *luminance = &traces[MEASURE_LUMINANCE].all;
  ClipSummary summary = {
      .psnr_db = psnr_db(moments_mean(&traces[MEASURE_SQUARED_ERROR].all)),
      .ssim = moments_mean(&traces[MEASURE_SSIM].all),
      .flip = moments_mean(&traces[MEASURE_FLIP].all),
      .worst_flip = clip->standing == NO_REFERENCE
                        ? NAN
                        : record->likeness.standings[clip->standing].worst_flip,
      .height_m = moments_mean(&traces[MEASURE_HEIGHT_M].all),
      .height_deviation_m = moments_deviation(&traces[MEASURE_HEIGHT_M].all),
      .height_px = moments_mean(&traces[MEASURE_HEIGHT_PX].all),
      .luminance = moments_mean(luminance),
      .flicker_hz = spectrum_peak(&clip->flicker) * lineup_items_per_s(record->lineup),
      .flicker_percent = 100 * moments_deviation(luminance) / moments_mean(luminance),
      .change_percent = moments_mean(&traces[MEASURE_CHANGE_PERCENT].all)};
  summarise_cost(record, index, &summary);
  summarise_embers(clip->embers, &summary);
  return summary;
}

void record_close(Record *record, Error *error) {
  if (record->json.stream) table_write_end(&FRAMES, AS_JSON, record->json.stream);
  draft_finish(&record->csv, error);
  draft_finish(&record->json, error);
  likeness_release(&record->likeness);
  for (ClipRecord *clip = record->clips; clip < record->clips + MAX_CLIPS; clip++) {
    activity_release(&clip->activity);
    free(clip->embers);
  }
}
