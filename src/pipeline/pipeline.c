#include "pipeline/pipeline.h"

#include "base/memory.h"
#include "pipeline/imports.h"

#include <stdlib.h>

// One frame on its way down the line.
typedef struct {
  Frame frame;
  bool cached;
  Picture pictures[MAX_OUTPUTS];
} Slot;

typedef struct {
  const Request *request;
  Statistics *statistics;
  FrameRange frames;
  Pool *pool;
  Shot shot;
  Outputs outputs;
  int slot_count;
  Slot slots[LINE_MAX_SLOTS];
} Pipeline;

static Slot *slot_of(Pipeline *pipeline, int item) {
  return &pipeline->slots[item % pipeline->slot_count];
}

static bool read_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = slot_of(pipeline, item);
  slot->frame.number = frame_range_at(pipeline->frames, item);
  if (pipeline->outputs.count && !shot_import(&pipeline->shot, &slot->frame, error)) return false;
  shot_read_cache(&pipeline->shot, &slot->frame);
  slot->cached = slot->frame.cached;
  return true;
}

static bool simulate_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = slot_of(pipeline, item);
  pipeline->statistics->frames_simulated += !slot->cached && pipeline->shot.cache.layer_count;
  return shot_simulate(&pipeline->shot, &slot->frame, error);
}

static bool cache_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  return shot_write_cache(&pipeline->shot, &slot_of(pipeline, item)->frame, error);
}

static bool render_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = slot_of(pipeline, item);
  const long long particles = frame_particle_count(&slot->frame);
  if (particles > pipeline->statistics->max_particles)
    pipeline->statistics->max_particles = particles;
  const int count = pipeline->outputs.picture_count;
  for (int index = 0; index < count; index++)
    slot->pictures[index].image.format = pipeline->outputs.pictures[index];
  const bool ok =
      !count || shot_render(&pipeline->shot, &slot->frame, slot->pictures, count, error);
  frame_release(&pipeline->shot, &slot->frame);
  return ok;
}

static bool fetch_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  return shot_fetch(&pipeline->shot, slot_of(pipeline, item)->pictures,
                    pipeline->outputs.picture_count, error);
}

static bool stills_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  pool_charge(pipeline->pool, STAGE_ENCODE);
  return outputs_write_stills(&pipeline->outputs, frame_range_at(pipeline->frames, item),
                              slot_of(pipeline, item)->pictures, error);
}

static bool video_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  const Slot *slot = slot_of(pipeline, item);
  pool_charge(pipeline->pool, STAGE_ENCODE);
  if (!outputs_write_videos(&pipeline->outputs, slot->pictures, error)) return false;
  if (pipeline->outputs.count)
    pipeline->statistics->frames_rendered++;
  else if (slot->cached)
    pipeline->statistics->frames_skipped++;
  const Reporter *reporter = &pipeline->request->shot.reporter;
  reporter->progress(reporter->context, item + 1, frame_range_count(pipeline->frames));
  return true;
}

static bool prepare(Pipeline *pipeline, Scene *scene, Error *error) {
  const Request *request = pipeline->request;
  const Reporter *reporter = &request->shot.reporter;
  const bool simulated = cache_open(scene, NULL).layer_count;
  pipeline->frames = request->frames;
  if (!pipeline->frames.step && !scene_frame_range(scene, &pipeline->frames, error)) return false;
  if (pipeline->frames.first == 0 && simulated)
    return REJECT(error, "--frames: frame 1 is the first");
  if (!outputs_plan(&pipeline->outputs, scene, request->outputs, request->output_count,
                    pipeline->frames, request->force, error) ||
      !imports_check(scene, pipeline->frames, pipeline->pool, error) ||
      !shot_open(&pipeline->shot, scene, &request->shot, pipeline->pool, error))
    return false;
  pipeline->statistics->device = pipeline->shot.on_cuda ? "cuda" : "cpu";
  report_note(reporter, "device: %s", pipeline->shot.rendering->description);
  if (!request->output_count && !simulated)
    report_note(reporter, "nothing to bake: imported particles are read from their own files");
  return true;
}

static bool run_line(Pipeline *pipeline, Error *error) {
  static const Station stations[] = {{read_station, false},  {simulate_station, true},
                                     {cache_station, false}, {render_station, true},
                                     {fetch_station, true},  {stills_station, false},
                                     {video_station, true}};
  const int threads = pool_threads(pipeline->pool);
  pipeline->slot_count = threads < LINE_MAX_SLOTS ? threads : LINE_MAX_SLOTS;
  const Line line = {stations, COUNT_OF(stations), frame_range_count(pipeline->frames),
                     pipeline->slot_count, pipeline};
  const Reporter *reporter = &pipeline->request->shot.reporter;
  reporter->progress(reporter->context, 0, line.item_count);
  pool_run_line(pipeline->pool, &line, error);
  pool_charge(pipeline->pool, STAGE_ENCODE);
  return outputs_finish(&pipeline->outputs, error);
}

static void release(Pipeline *pipeline) {
  for (Slot *slot = pipeline->slots; slot < pipeline->slots + pipeline->slot_count; slot++) {
    frame_release(&pipeline->shot, &slot->frame);
    for (int index = 0; index < MAX_OUTPUTS; index++)
      picture_release(pipeline->shot.rendering, &slot->pictures[index]);
  }
  shot_close(&pipeline->shot);
}

// What the pool did not see is the video encoder's own threads.
static void account(Pool *pool, Statistics *statistics) {
  statistics->threads = pool_threads(pool);
  double seen = 0;
  for (int stage = 0; stage < STAGE_COUNT; stage++)
    seen += statistics->cpu_seconds[stage] = pool_cpu_seconds(pool, (Stage)stage);
  statistics->cpu_seconds[STAGE_ENCODE] += fmax(process_cpu_seconds() - seen, 0);
}

bool pipeline_run(Scene *scene, const Request *request, Statistics *statistics, Error *error) {
  *statistics = (Statistics){0};
  Pool *pool = pool_create(request->threads, error);
  Pipeline *pipeline = pool ? memory_zeroed(1, sizeof *pipeline, error) : NULL;
  if (pipeline) {
    pipeline->request = request;
    pipeline->statistics = statistics;
    pipeline->pool = pool;
    if (prepare(pipeline, scene, error)) run_line(pipeline, error);
    release(pipeline);
    account(pool, statistics);
  }
  free(pipeline);
  pool_destroy(pool);
  return !error->status;
}
