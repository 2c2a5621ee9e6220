#include "pipeline/pipeline.h"

#include "base/clock.h"
#include "base/memory.h"
#include "pipeline/checkpoint.h"
#include "pipeline/fingerprint.h"
#include "pipeline/imports.h"
#include "pipeline/loop.h"

#include <stdlib.h>

// One frame on its way down the line.
typedef struct {
  Frame frame;
  bool cached;
  FrameTask task;
} Slot;

typedef struct {
  const Request *request;
  Statistics *statistics;
  FrameRange frames;
  Pool *pool;
  Shot shot;
  Checkpoints checkpoints;
  Looping looping;
  Outputs outputs;
  uint64_t *fingerprints;
  int slot_count;
  Slot slots[LINE_MAX_SLOTS];
} Pipeline;

static Slot *slot_of(Pipeline *pipeline, int item) {
  return &pipeline->slots[item % pipeline->slot_count];
}

static bool read_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = slot_of(pipeline, item);
  pool_charge(pipeline->pool, STAGE_READ);
  if (!outputs_survey(&pipeline->outputs, item, &slot->task, error)) return false;
  if (!slot->task.needed) return true;
  slot->frame.number = frame_range_at(pipeline->frames, item);
  if (pipeline->outputs.count && !shot_import(&pipeline->shot, &slot->frame, error)) return false;
  shot_read_cache(&pipeline->shot, &slot->frame);
  slot->cached = slot->frame.cached;
  return true;
}

static bool simulate_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Shot *shot = &pipeline->shot;
  Slot *slot = slot_of(pipeline, item);
  if (!slot->task.needed) return true;
  pipeline->statistics->frames_simulated += !slot->cached && shot->cache.layer_count;
  const bool to_host = pipeline->request->exporting || shot->scene->output.loop_frames;
  return loop_prepare(&pipeline->looping, shot, error) &&
         checkpoints_simulate(&pipeline->checkpoints, shot, &slot->frame, error) &&
         (!to_host || frame_to_host(shot, &slot->frame, error));
}

static bool particles_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = slot_of(pipeline, item);
  return !slot->task.needed ||
         (shot_write_cache(&pipeline->shot, &slot->frame, error) &&
          loop_apply(&pipeline->looping, pipeline->shot.scene, &slot->frame, error) &&
          outputs_write_particles(&pipeline->outputs, &slot->task, slot->frame.layers, error));
}

static bool render_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = slot_of(pipeline, item);
  if (!slot->task.needed) return true;
  const long long particles = frame_particle_count(&slot->frame);
  if (particles > pipeline->statistics->max_particles)
    pipeline->statistics->max_particles = particles;
  const int count = pipeline->outputs.picture_count;
  const bool ok =
      !count || shot_render(&pipeline->shot, &slot->frame, slot->task.pictures, count, error);
  frame_release(&pipeline->shot, &slot->frame);
  return ok && device_finish(pipeline->shot.rendering, error);
}

static bool fetch_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  FrameTask *task = &slot_of(pipeline, item)->task;
  return !task->needed ||
         shot_fetch(&pipeline->shot, task->pictures, pipeline->outputs.picture_count, error);
}

static bool stills_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  pool_charge(pipeline->pool, STAGE_ENCODE);
  return outputs_write_stills(&pipeline->outputs, &slot_of(pipeline, item)->task, error);
}

static bool clips_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  const Slot *slot = slot_of(pipeline, item);
  pool_charge(pipeline->pool, STAGE_ENCODE);
  if (!outputs_write_clips(&pipeline->outputs, &slot->task, error)) return false;
  const bool baking = !pipeline->outputs.count;
  pipeline->statistics->frames_rendered += !baking && slot->task.needed;
  pipeline->statistics->frames_skipped += baking ? slot->cached : !slot->task.needed;
  const Reporter *reporter = &pipeline->request->shot.reporter;
  reporter->progress(reporter->context, item + 1, frame_range_count(pipeline->frames));
  return true;
}

static bool prepare(Pipeline *pipeline, Scene *scene, Error *error) {
  const Request *request = pipeline->request;
  pipeline->frames = request->frames;
  if (!pipeline->frames.step && !scene_frame_range(scene, &pipeline->frames, error)) return false;
  if (pipeline->frames.first == 0 && cache_open(scene, NULL).layer_count)
    return REJECT(error, "--frames: frame 1 is the first");
  const Wishes wishes = {.patterns = request->outputs,
                         .count = request->output_count,
                         .range = pipeline->frames,
                         .force = request->force,
                         .exporting = request->exporting,
                         .stills_only = request->stills_only,
                         .keep_folder = request->keep_folder,
                         .with_motion = true};
  pipeline->outputs.scene = scene;
  pipeline->outputs.pool = pipeline->pool;
  pipeline->outputs.reporter = &request->shot.reporter;
  Shot *shot = &pipeline->shot;
  return loop_check(scene, pipeline->frames, error) &&
         outputs_plan(&pipeline->outputs, &wishes, error) &&
         imports_check(scene, pipeline->frames, pipeline->pool, error) &&
         shot_open(shot, scene, &request->shot, pipeline->pool, error) &&
         (!pipeline->outputs.picture_count || shot_check_plates(shot, pipeline->frames, error));
}

static void sweep_cache(const Cache *cache) {
  if (!cache->folder) return;
  char path[PATH_CAPACITY];
  cache_path(cache, 1, path);
  drafts_sweep(path);
}

static void run_line(Pipeline *pipeline, Error *error) {
  static const Station stations[] = {{read_station, false},      {simulate_station, true},
                                     {particles_station, false}, {render_station, true},
                                     {fetch_station, true},      {stills_station, false},
                                     {clips_station, true}};
  const Reporter *reporter = &pipeline->request->shot.reporter;
  Statistics *statistics = pipeline->statistics;
  statistics->device = pipeline->shot.on_cuda ? "cuda" : "cpu";
  report_note(reporter, "device: %s", pipeline->shot.rendering->description);
  if (!pipeline->outputs.count && !pipeline->shot.cache.layer_count)
    report_note(reporter, "nothing to bake: imported particles are read from their own files");
  if (pipeline->outputs.count &&
      !(pipeline->fingerprints = fingerprints_create(&pipeline->shot, pipeline->frames, error)))
    return;
  pipeline->checkpoints.frame_step = pipeline->frames.step;
  outputs_begin(&pipeline->outputs, pipeline->fingerprints);
  sweep_cache(&pipeline->shot.cache);
  pipeline->slot_count = outputs_slot_count(&pipeline->outputs);
  const Line line = {stations, COUNT_OF(stations), frame_range_count(pipeline->frames),
                     pipeline->slot_count, pipeline};
  reporter->progress(reporter->context, 0, line.item_count);
  pool_run_line(pipeline->pool, &line, error);
  pool_charge(pipeline->pool, STAGE_ENCODE);
  sweep_cache(&pipeline->shot.cache);
  if (outputs_finish(&pipeline->outputs, error) && statistics->frames_skipped)
    report_note(reporter, "%d of %d frames were finished already", statistics->frames_skipped,
                line.item_count);
}

static void release(Pipeline *pipeline, const Scene *scene) {
  for (Slot *slot = pipeline->slots; slot < pipeline->slots + pipeline->slot_count; slot++) {
    frame_release(&pipeline->shot, &slot->frame);
    for (int index = 0; index < pipeline->outputs.picture_count; index++)
      picture_release(pipeline->shot.rendering, &slot->task.pictures[index]);
  }
  loop_release(&pipeline->looping, scene);
  free(pipeline->fingerprints);
  shot_close(&pipeline->shot);
}

// What the pool did not see is the video encoder's own threads.
void statistics_account(Statistics *statistics, Pool *pool) {
  statistics->threads = pool_threads(pool);
  statistics->serial_seconds = pool_serial_seconds(pool);
  double seen = 0;
  for (int stage = 0; stage < STAGE_COUNT; stage++)
    seen += statistics->cpu_seconds[stage] = pool_cpu_seconds(pool, (Stage)stage);
  statistics->cpu_seconds[STAGE_ENCODE] += fmax(process_cpu_seconds() - seen, 0);
}

// Stops after the checks if `frames` is wanted.
static bool run(Scene *scene, const Request *request, Statistics *statistics, FrameRange *frames,
                Error *error) {
  *statistics = (Statistics){0};
  Pool *pool = pool_create(request->threads, error);
  Pipeline *pipeline = pool ? memory_zeroed(1, sizeof *pipeline, error) : NULL;
  if (pipeline) {
    pipeline->request = request;
    pipeline->statistics = statistics;
    pipeline->pool = pool;
    if (prepare(pipeline, scene, error) && !frames) run_line(pipeline, error);
    if (frames) *frames = pipeline->frames;
    release(pipeline, scene);
    statistics_account(statistics, pool);
  }
  free(pipeline);
  pool_destroy(pool);
  return !error->status;
}

bool pipeline_run(Scene *scene, const Request *request, Statistics *statistics, Error *error) {
  return run(scene, request, statistics, NULL, error);
}

bool pipeline_check(Scene *scene, const Request *request, FrameRange *frames, Error *error) {
  return run(scene, request, &(Statistics){0}, frames, error);
}
