#include "pipeline/pipeline.h"

#include "base/memory.h"
#include "formats/png_read.h"
#include "pipeline/cache.h"
#include "pipeline/fitting.h"
#include "pipeline/imports.h"
#include "render/renderer.h"
#include "sim/method.h"
#include "sim/simulation.h"

#include <stdlib.h>

// One frame on its way down the line.
typedef struct {
  Particles layers[MAX_LAYERS];
  bool cached;
  Picture pictures[MAX_OUTPUTS];
} Slot;

typedef struct {
  const Scene *scene;
  const Request *request;
  Statistics *statistics;
  FrameRange frames;
  Pool *pool;
  Device *simulating, *rendering, *fetching; // one each, as the three run at once
  Simulation *simulation;                    // made only when a frame is not in the cache
  Renderer *renderer;                        // NULL when baking
  Cache cache;
  Outputs outputs;
  int slot_count;
  Slot slots[LINE_MAX_SLOTS];
} Pipeline;

static Slot *begin_work(Pipeline *pipeline, int item, Stage stage) {
  pool_charge(pipeline->pool, stage);
  return &pipeline->slots[item % pipeline->slot_count];
}

static void free_layers(const Pipeline *pipeline, Slot *slot) {
  for (int index = 0; index < pipeline->scene->layer_count; index++)
    device_free_particles(pipeline->rendering, &slot->layers[index]);
}

static bool read_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = begin_work(pipeline, item, STAGE_READ);
  const int frame = frame_range_at(pipeline->frames, item);
  for (int index = 0; pipeline->renderer && index < pipeline->scene->layer_count; index++) {
    const Layer *layer = &pipeline->scene->layers[index];
    if (!layer_is_simulated(layer) && !import_read(layer, frame, &slot->layers[index], error))
      return false;
  }
  const CacheResult result =
      pipeline->cache.folder ? cache_read(&pipeline->cache, frame, slot->layers) : CACHE_ABSENT;
  slot->cached = result == CACHE_FOUND;
  if (result == CACHE_DAMAGED) {
    char path[PATH_CAPACITY];
    cache_path(&pipeline->cache, frame, path);
    report_note(&pipeline->request->reporter, "%s is damaged: simulating it again", path);
  }
  return true;
}

static bool simulate_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = begin_work(pipeline, item, STAGE_SIMULATE);
  if (slot->cached || !pipeline->cache.layer_count) return true;
  if (!pipeline->simulation)
    pipeline->simulation = simulation_create(pipeline->scene, pipeline->simulating, error);
  if (!pipeline->simulation ||
      !simulation_frame(pipeline->simulation, frame_range_at(pipeline->frames, item), slot->layers,
                        error))
    return false;
  pipeline->statistics->frames_simulated++;
  for (int index = 0; pipeline->cache.folder && index < pipeline->scene->layer_count; index++)
    device_move_particles(pipeline->simulating, &slot->layers[index], false);
  return device_finish(pipeline->simulating, error);
}

static bool cache_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = begin_work(pipeline, item, STAGE_ENCODE);
  return slot->cached || !pipeline->cache.folder ||
         cache_write(&pipeline->cache, frame_range_at(pipeline->frames, item), slot->layers, error);
}

static bool render_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = begin_work(pipeline, item, STAGE_TREE);
  long long particles = 0;
  for (int index = 0; index < pipeline->scene->layer_count; index++)
    particles += slot->layers[index].count;
  if (particles > pipeline->statistics->max_particles)
    pipeline->statistics->max_particles = particles;
  bool ok = !pipeline->renderer ||
            renderer_build_trees(pipeline->renderer, frame_range_at(pipeline->frames, item),
                                 slot->layers, error);
  free_layers(pipeline, slot);
  ok = ok && (!pipeline->renderer || renderer_march(pipeline->renderer, error));
  for (int index = 0; ok && index < pipeline->outputs.picture_count; index++) {
    slot->pictures[index].image.format = pipeline->outputs.pictures[index];
    ok = renderer_develop(pipeline->renderer, &slot->pictures[index], error);
  }
  return ok;
}

static bool fetch_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  Slot *slot = begin_work(pipeline, item, STAGE_FILM);
  for (int index = 0; index < pipeline->outputs.picture_count; index++)
    if (!picture_fetch(pipeline->fetching, &slot->pictures[index], error)) return false;
  return true;
}

static bool stills_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  const Slot *slot = begin_work(pipeline, item, STAGE_ENCODE);
  return outputs_write_stills(&pipeline->outputs, frame_range_at(pipeline->frames, item),
                              slot->pictures, error);
}

static bool video_station(void *context, int item, Error *error) {
  Pipeline *pipeline = context;
  const Slot *slot = begin_work(pipeline, item, STAGE_ENCODE);
  if (!outputs_write_videos(&pipeline->outputs, slot->pictures, error)) return false;
  if (pipeline->renderer)
    pipeline->statistics->frames_rendered++;
  else if (slot->cached)
    pipeline->statistics->frames_skipped++;
  const Reporter *reporter = &pipeline->request->reporter;
  reporter->progress(reporter->context, item + 1, frame_range_count(pipeline->frames));
  return true;
}

// The choice is made once: a GPU that fails later stops the run.
static bool open_devices(Pipeline *pipeline, Error *error) {
  const Request *request = pipeline->request;
  if (request->device == DEVICE_CUDA || (request->device == DEVICE_AUTO && !request->lanes))
    pipeline->rendering = cuda_device_create(request->device == DEVICE_CUDA ? error : &(Error){0});
  const bool cuda = pipeline->rendering != NULL;
  pipeline->statistics->device = cuda ? "cuda" : "cpu";
  Device **devices[] = {&pipeline->rendering, &pipeline->simulating, &pipeline->fetching};
  for (int index = cuda; index < COUNT_OF(devices) && !error->status; index++)
    *devices[index] =
        cuda ? cuda_device_create(error) : cpu_device_create(pipeline->pool, request->lanes, error);
  return !error->status;
}

static bool read_sprites(Scene *scene, Error *error) {
  for (Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++)
    if (*layer->style.file && !layer->style.image &&
        !(layer->style.image = png_read_rgba(layer->style.file, layer->style.image_size_px, error)))
      return false;
  return true;
}

static bool prepare(Pipeline *pipeline, Scene *scene, Error *error) {
  const Request *request = pipeline->request;
  pipeline->frames = request->frames;
  pipeline->cache = cache_open(scene, request->cache_folder);
  if (!pipeline->frames.step && !scene_frame_range(scene, &pipeline->frames, error)) return false;
  if (pipeline->frames.first == 0 && pipeline->cache.layer_count)
    return REJECT(error, "--frames: frame 1 is the first");
  if (!outputs_plan(&pipeline->outputs, scene, request->outputs, request->output_count,
                    pipeline->frames, request->force, error) ||
      !imports_check(scene, pipeline->frames, pipeline->pool, error) ||
      !read_sprites(scene, error) || !scene_fit(scene, &request->reporter, error) ||
      !open_devices(pipeline, error))
    return false;
  report_note(&request->reporter, "device: %s", pipeline->rendering->description);
  if (request->output_count)
    pipeline->renderer =
        renderer_create(scene, request->quality, pipeline->rendering, pipeline->pool, error);
  else if (!pipeline->cache.layer_count)
    report_note(&request->reporter,
                "nothing to bake: imported particles are read from their own files");
  return !error->status;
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
  pipeline->request->reporter.progress(pipeline->request->reporter.context, 0, line.item_count);
  pool_run_line(pipeline->pool, &line, error);
  pool_charge(pipeline->pool, STAGE_ENCODE);
  return outputs_finish(&pipeline->outputs, error);
}

static void release(Pipeline *pipeline) {
  for (Slot *slot = pipeline->slots; slot < pipeline->slots + pipeline->slot_count; slot++) {
    free_layers(pipeline, slot);
    for (int index = 0; index < MAX_OUTPUTS; index++)
      picture_release(pipeline->rendering, &slot->pictures[index]);
  }
  renderer_destroy(pipeline->renderer);
  simulation_destroy(pipeline->simulation);
  device_destroy(pipeline->simulating);
  device_destroy(pipeline->rendering);
  device_destroy(pipeline->fetching);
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
    pipeline->scene = scene;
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
