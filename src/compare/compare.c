#include "compare/compare.h"

#include "base/memory.h"
#include "compare/blind.h"
#include "compare/findings.h"
#include "compare/montage.h"
#include "compare/sheets.h"

enum { MAX_SLOTS = 4 }; // one for each station

struct Comparison {
  Lineup lineup;
  Record record;
  Montage montages[LAYOUT_COUNT];
  Canvas sheet;
  Blind blind;
  int slot_count;
  Take *takes; // for each slot, one a clip
};

static Take *takes_of(const Comparison *comparison, int item) {
  return comparison->takes + item % comparison->slot_count * comparison->lineup.count;
}

static bool prepare_station(void *context, int item, Error *error) {
  Lineup *lineup = &((Comparison *)context)->lineup;
  Take *takes = takes_of(context, item);
  for (int index = 0; index < lineup->count; index++)
    if (lineup->clips[index].simulator == index &&
        !clip_prepare(&lineup->clips[index], frame_range_at(lineup->frames, item), lineup->size_px,
                      lineup->pool, &takes[index], error))
      return false;
  return true;
}

static bool draw_station(void *context, int item, Error *error) {
  Comparison *comparison = context;
  Lineup *lineup = &comparison->lineup;
  Take *takes = takes_of(comparison, item);
  for (int index = 0; index < lineup->count; index++) {
    Clip *clip = &lineup->clips[index];
    if (clip->scene && !clip_draw(clip, &takes[clip->simulator].frame, lineup->size_px,
                                  lineup->pool, &takes[index], error))
      return false;
  }
  pool_charge(lineup->pool, STAGE_FILM);
  if (!record_particles(&comparison->record, item, takes, error)) return false;
  for (int index = 0; index < lineup->count; index++)
    if (lineup->clips[index].scene) frame_release(&lineup->clips[index].shot, &takes[index].frame);
  return true;
}

static bool measure_station(void *context, int item, Error *error) {
  Comparison *comparison = context;
  pool_charge(comparison->lineup.pool, STAGE_FILM);
  record_pictures(&comparison->record, item, takes_of(comparison, item));
  return !interrupted(error);
}

static bool video_station(void *context, int item, Error *error) {
  Comparison *comparison = context;
  const Lineup *lineup = &comparison->lineup;
  pool_charge(lineup->pool, STAGE_ENCODE);
  const Image *panels[MAX_CLIPS];
  for (int index = 0; index < lineup->count; index++)
    panels[index] = takes_of(comparison, item)[index].panel;
  contact_sheet_add(&comparison->sheet, lineup, item, panels);
  for (int index = 0; index < LAYOUT_COUNT && comparison->montages[index].lineup; index++)
    if (!montage_add(&comparison->montages[index], item, panels, error)) return false;
  if (lineup->request->blind && !blind_add(&comparison->blind, panels, error)) return false;
  const Reporter *reporter = &lineup->request->shot.reporter;
  reporter->progress(reporter->context, item + 1, frame_range_count(lineup->frames));
  return true;
}

Comparison *comparison_open(const CompareRequest *request, Pool *pool, Error *error) {
  Comparison *comparison = memory_zeroed(1, sizeof *comparison, error);
  if (comparison && lineup_open(&comparison->lineup, request, pool, error)) {
    comparison->slot_count = MIN(pool_threads(pool), MAX_SLOTS);
    comparison->takes =
        memory_zeroed((size_t)comparison->slot_count * request->clip_count, sizeof(Take), error);
  }
  if (error->status) {
    comparison_close(comparison);
    return NULL;
  }
  for (int index = 0; index < request->clip_count; index++)
    if (!label_is_legible(request->clips[index].label))
      report_note(
          &request->shot.reporter,
          "no installed font has all the letters of '%s'; Debian's fonts-noto has most scripts",
          request->clips[index].label);
  return comparison;
}

// Those written last are checked now, so that a refusal wastes no render.
static bool open_outputs(Comparison *comparison, Report *report) {
  static const char *const late[] = {"contact-sheet.png", "long-exposure.png", "mean-exposure.png",
                                     "measures.csv",      "error-worst.png",   "error-mean.png"};
  const Lineup *lineup = &comparison->lineup;
  const CompareRequest *request = lineup->request;
  for (int index = 0; index < COUNT_OF(late); index++)
    if (!report_check(report, late[index])) return false;
  for (int index = 0; index < MAX(request->layout_count, 1); index++)
    if (!montage_open(&comparison->montages[index], lineup,
                      request->layout_count ? request->layouts[index] : lineup_plain_layout(lineup),
                      index == 0, report))
      return false;
  return record_open(&comparison->record, lineup, report) &&
         contact_sheet_start(&comparison->sheet, lineup, report->error) &&
         (!request->blind || blind_open(&comparison->blind, lineup, report));
}

static void summarise(const Comparison *comparison, CompareResult *result) {
  for (int index = 0; index < comparison->lineup.count; index++) {
    const Clip *clip = &comparison->lineup.clips[index];
    result->clips[index] = record_summary(&comparison->record, index);
    result->on_cuda |= clip->shot.on_cuda;
    result->frames_simulated += clip->frames_simulated;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
      result->cpu_seconds[stage] += 1e-9 * (double)clip->ledger.cpu_nanoseconds[stage];
  }
}

bool comparison_run(Comparison *comparison, Report *report, CompareResult *result) {
  static const Station stations[] = {{prepare_station, true},
                                     {draw_station, true},
                                     {measure_station, true},
                                     {video_station, true}};
  const Lineup *lineup = &comparison->lineup;
  const Reporter *reporter = &lineup->request->shot.reporter;
  *result = (CompareResult){.frame_count = frame_range_count(lineup->frames)};
  const Line line = {stations, COUNT_OF(stations), result->frame_count, comparison->slot_count,
                     comparison};
  if (open_outputs(comparison, report)) {
    reporter->progress(reporter->context, 0, line.item_count);
    pool_run_line(lineup->pool, &line, report->error);
  }
  pool_charge(lineup->pool, STAGE_ENCODE);
  for (int index = 0; index < LAYOUT_COUNT; index++)
    montage_close(&comparison->montages[index], report);
  findings_show_inputs(lineup, report);
  blind_close(&comparison->blind, report);
  if (!report->error->status) {
    summarise(comparison, result);
    contact_sheet_show(&comparison->sheet, lineup, report);
    if (!lineup->request->brief) exposures_show(&comparison->record, report);
    findings_show(&comparison->record, result, report);
  }
  record_close(&comparison->record, report->error);
  return !report->error->status;
}

void comparison_close(Comparison *comparison) {
  if (!comparison) return;
  Lineup *lineup = &comparison->lineup;
  for (int take = 0; comparison->takes && take < comparison->slot_count * lineup->count; take++)
    take_release(&lineup->clips[take % lineup->count], &comparison->takes[take]);
  free(comparison->takes);
  free(comparison->sheet.image.pixels);
  lineup_close(lineup);
  free(comparison);
}
