#include "studio/simulator.h"

#include "base/clock.h"
#include "base/memory.h"
#include "pipeline/loop.h"
#include "scene/scene.h"

#include <stdlib.h>

// The warm-up is shown as it goes, in strides of this many frames.
enum { LIGHTING_STRIDE = 6 };

typedef struct Kept {
  Sample sample;
  size_t bytes;
  double seen_s;
  struct Kept *next; // by rising number
} Kept;

struct Simulator {
  Job job;
  Scene *scene;
  const Request *request;
  size_t budget_bytes;

  pthread_mutex_t lock; // for all below
  pthread_cond_t asked;
  int first_wanted, last_wanted;
  Kept *frames;
  size_t bytes;
  int latest, simulated_count;
  Error error;
};

void sample_release(Sample *sample) {
  while (sample->layer_count) free(sample->layers[--sample->layer_count].values[CHANNEL_X]);
}

// Where the frame is in the list, or would be.
static Kept **link_to(Simulator *simulator, int number) {
  Kept **link = &simulator->frames;
  while (*link && (*link)->sample.number < number) link = &(*link)->next;
  return link;
}

static Kept *find(Simulator *simulator, int number) {
  Kept *kept = *link_to(simulator, number);
  return kept && kept->sample.number == number ? kept : NULL;
}

static void drop(Simulator *simulator, Kept *kept) {
  *link_to(simulator, kept->sample.number) = kept->next;
  simulator->bytes -= kept->bytes;
  sample_release(&kept->sample);
  free(kept);
}

static Kept *least_needed(Simulator *simulator) {
  Kept *least = NULL;
  for (Kept *kept = simulator->frames; kept; kept = kept->next) {
    const int number = kept->sample.number;
    if ((number < simulator->first_wanted || number > simulator->last_wanted) &&
        number != simulator->latest && (!least || kept->seen_s < least->seen_s))
      least = kept;
  }
  return least;
}

static void keep(Simulator *simulator, Kept *kept, bool simulated) {
  const int number = kept->sample.number;
  pthread_mutex_lock(&simulator->lock);
  if (simulator->frames && simulator->frames->sample.number < 1) drop(simulator, simulator->frames);
  if (find(simulator, number)) drop(simulator, find(simulator, number));
  Kept **link = link_to(simulator, number);
  kept->next = *link;
  *link = kept;
  simulator->bytes += kept->bytes;
  simulator->latest = number;
  simulator->simulated_count += simulated && number >= 1;
  for (Kept *spare;
       simulator->bytes > simulator->budget_bytes && (spare = least_needed(simulator));)
    drop(simulator, spare);
  pthread_mutex_unlock(&simulator->lock);
}

// Takes the particles out of `frame`.
static void keep_frame(Simulator *simulator, const Shot *shot, Frame *frame, double began_s,
                       Error *error) {
  Kept *kept = memory_zeroed(1, sizeof *kept, error);
  if (!kept) return;
  Sample *sample = &kept->sample;
  if (!frame->cached) arrows_sample(shot->simulation, shot->scene, frame->layers, &sample->arrows);
  kept->bytes = sizeof *kept;
  for (; sample->layer_count < shot->cache.layer_count; sample->layer_count++) {
    Particles *layer = &frame->layers[shot->cache.layers[sample->layer_count]];
    sample->layers[sample->layer_count] = *layer;
    kept->bytes += particles_bytes(layer);
    *layer = (Particles){0};
  }
  sample->number = frame->number;
  kept->seen_s = wall_seconds();
  sample->simulate_s =
      (kept->seen_s - began_s) / (frame->number > 1 || frame->cached ? 1 : LIGHTING_STRIDE);
  keep(simulator, kept, !frame->cached);
}

// Starts the simulation again, and returns the frame at which its warm-up begins.
static int restart(Shot *shot, Error *error) {
  simulation_destroy(shot->simulation);
  shot->simulation = simulation_create(shot->scene, shot->simulating, error);
  double warm_up_s = 0;
  for (int index = 0; shot->simulation && index < shot->cache.layer_count; index++)
    warm_up_s = fmax(
        warm_up_s, simulation_state(shot->simulation, shot->cache.layers[index])->clock.warm_up_s);
  const int strides =
      (int)fmin(warm_up_s / -scene_time_s(shot->scene, 1 - LIGHTING_STRIDE), MAX_FRAME);
  return 1 - LIGHTING_STRIDE * (strides ? strides : 1);
}

// The first frame that is wanted and missing, or 0 on being stopped.
static int await_need(Simulator *simulator) {
  pthread_mutex_lock(&simulator->lock);
  int number = 0;
  while (!interrupted(NULL)) {
    number = simulator->first_wanted;
    while (number <= simulator->last_wanted && find(simulator, number)) number++;
    if (number >= 1 && number <= simulator->last_wanted) break;
    number = 0;
    pthread_cond_wait(&simulator->asked, &simulator->lock);
  }
  pthread_mutex_unlock(&simulator->lock);
  return number;
}

// One frame at a time, keeping those on the way, so that scrubbing back is free.
static void serve(Simulator *simulator, Shot *shot, Error *error) {
  Looping looping = {0};
  for (int needed, reached = MAX_FRAME; !error->status && (needed = await_need(simulator));) {
    const double began_s = wall_seconds();
    Frame frame = {.number = needed};
    shot_read_cache(shot, &frame);
    if (!frame.cached) {
      if (needed <= reached) reached = restart(shot, error);
      frame.number = reached += reached < 1 ? LIGHTING_STRIDE : 1;
    }
    // A loop's first frames need its end, which is sought once the fire has been seen to light.
    if (!error->status && frame.number >= 1 && shot->scene->output.loop_frames &&
        !looping.survivors) {
      loop_prepare(&looping, shot, error);
      reached = MAX_FRAME;
    } else if (!error->status && shot_simulate(shot, &frame, error) &&
               frame_to_host(shot, &frame, error) &&
               (frame.number < 1 || (shot_write_cache(shot, &frame, error) &&
                                     loop_apply(&looping, shot->scene, &frame, error)))) {
      keep_frame(simulator, shot, &frame, began_s, error);
    }
    frame_release(shot, &frame);
  }
  loop_release(&looping, shot->scene);
}

static void simulate(void *context) {
  Simulator *simulator = context;
  Error error = {0};
  Shot shot = {0};
  Pool *pool = pool_create(simulator->request->threads, &error);
  if (pool && shot_open(&shot, simulator->scene, &simulator->request->shot, pool, &error))
    serve(simulator, &shot, &error);
  shot_close(&shot);
  pool_destroy(pool);
  pthread_mutex_lock(&simulator->lock);
  simulator->error = error;
  pthread_mutex_unlock(&simulator->lock);
}

Simulator *simulator_create(Scene *scene, const Request *request, size_t budget_bytes,
                            Error *error) {
  Simulator *simulator = memory_zeroed(1, sizeof *simulator, error);
  if (!simulator) {
    scene_free(scene);
    return NULL;
  }
  simulator->scene = scene;
  simulator->request = request;
  simulator->budget_bytes = budget_bytes;
  pthread_mutex_init(&simulator->lock, NULL);
  pthread_cond_init(&simulator->asked, NULL);
  if (job_start(&simulator->job, simulate, simulator, error)) return simulator;
  simulator_destroy(simulator);
  return NULL;
}

void simulator_destroy(Simulator *simulator) {
  if (!simulator) return;
  atomic_store(&simulator->job.stop, true);
  simulator_want(simulator, 0, 0);
  job_end(&simulator->job);
  while (simulator->frames) drop(simulator, simulator->frames);
  scene_free(simulator->scene);
  free(simulator);
}

bool simulator_failed(Simulator *simulator) { return atomic_load(&simulator->job.done); }

void simulator_want(Simulator *simulator, int first, int last) {
  pthread_mutex_lock(&simulator->lock);
  simulator->first_wanted = first;
  simulator->last_wanted = last;
  pthread_cond_signal(&simulator->asked);
  pthread_mutex_unlock(&simulator->lock);
}

bool simulator_copy(Simulator *simulator, int number, bool or_latest, Sample *sample,
                    Error *error) {
  pthread_mutex_lock(&simulator->lock);
  Kept *kept = find(simulator, number);
  if (!kept && simulator->error.status)
    *error = simulator->error;
  else if (!kept && or_latest)
    kept = find(simulator, simulator->latest);
  if (kept) {
    kept->seen_s = wall_seconds();
    *sample = kept->sample;
    for (Particles *layer = sample->layers; layer < sample->layers + sample->layer_count; layer++) {
      const size_t bytes = particles_bytes(layer);
      float *block = layer->count ? memory_aligned(bytes, error) : NULL;
      particles_attach(layer, block ? memcpy(block, layer->values[CHANNEL_X], bytes) : NULL);
    }
  }
  pthread_mutex_unlock(&simulator->lock);
  return kept && !error->status;
}

json_t *simulator_report(Simulator *simulator) {
  json_t *runs = json_array();
  pthread_mutex_lock(&simulator->lock);
  for (const Kept *kept = *link_to(simulator, 1); kept; kept = kept->next) {
    const int first = kept->sample.number;
    while (kept->next && kept->next->sample.number == kept->sample.number + 1) kept = kept->next;
    json_array_append_new(runs, json_pack("[i,i]", first, kept->sample.number));
  }
  json_t *report = json_pack("{s:o,s:i}", "held", runs, "simulated", simulator->simulated_count);
  pthread_mutex_unlock(&simulator->lock);
  return report;
}
