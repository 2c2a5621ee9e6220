#include "pipeline/loop.h"

#include "base/memory.h"
#include "formats/columns.h"
#include "pipeline/imports.h"
#include "sim/simulation.h"

#include <stdlib.h>

static const double LONGEST_LIFE_S = 120;
// Methods give birth at round times, which must not fall on the loop's ends.
static const double EARLY_S = 0.00047;

bool loop_check(const Scene *scene, FrameRange range, Error *error) {
  const int length = scene->output.loop_frames;
  for (const Layer *layer = scene->layers; length && layer < scene->layers + scene->layer_count;
       layer++)
    if (import_is_sequence(layer))
      return REJECT(
          error,
          "output.loop needs simulated particles, but the layer '%s' is an imported sequence",
          layer->name);
  return !length || (range.first >= 1 && range.last <= length) ||
         REJECT(error, "--frames: the loop has frames 1-%d", length);
}

typedef struct {
  double least_s, most_s;
} Ages;

// The ages that those born during the loop have at a frame.
static Ages ages_at(const Scene *scene, int frame) {
  const double time_s = scene_time_s(scene, frame) + EARLY_S;
  return (Ages){time_s - scene_time_s(scene, scene->output.loop_frames + 1), time_s};
}

// Particles of no density are a method's own marks, which stay with their frame.
static bool belongs(const Particles *particles, int item, Ages ages) {
  const float age_s = particle_value(particles, CHANNEL_AGE, item);
  return particle_value(particles, CHANNEL_DENSITY, item) > 0
             ? age_s > ages.least_s && age_s <= ages.most_s
             : ages.least_s < 0;
}

// Makes `joined` of the particles of `some` that have these ages, and then all of `rest`.
static bool join(const Particles *some, Ages ages, const Particles *rest, Particles *joined,
                 Error *error) {
  int kept = 0;
  for (int item = 0; item < some->count; item++) kept += belongs(some, item, ages);
  *joined = some->count || !rest->count ? *some : *rest;
  joined->count = kept + rest->count;
  if (!particles_allocate(joined, error)) return false;
  for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
    float *to = joined->values[channel];
    for (int item = 0; to && item < some->count; item++)
      if (belongs(some, item, ages)) *to++ = some->values[channel][item];
    const float shift =
        channel <= CHANNEL_Z ? (float)(rest->origin_m[channel] - joined->origin_m[channel]) : 0;
    for (int item = 0; to && item < rest->count; item++)
      *to++ = particle_value(rest, channel, item) + shift;
  }
  return true;
}

static Particles *survivors_at(const Looping *looping, const Scene *scene, int frame) {
  return looping->survivors +
         (size_t)((frame - 1) % scene->output.loop_frames) * scene->layer_count;
}

bool frame_to_host(Shot *shot, Frame *frame, Error *error) {
  for (int index = 0; index < shot->scene->layer_count; index++)
    device_move_particles(shot->simulating, &frame->layers[index], false);
  return device_finish(shot->simulating, error);
}

// Adds to `*found` how many it kept.
static bool keep_survivors(Looping *looping, Shot *shot, Frame *frame, int *found, Error *error) {
  const Scene *scene = shot->scene;
  shot_read_cache(shot, frame);
  if (!shot_simulate(shot, frame, error) || !shot_write_cache(shot, frame, error) ||
      !frame_to_host(shot, frame, error))
    return false;
  Particles *survivors = survivors_at(looping, scene, frame->number), joined;
  for (int index = 0; index < scene->layer_count; index++) {
    if (!layer_is_simulated(&scene->layers[index])) continue;
    if (frame->layers[index].count && !frame->layers[index].values[CHANNEL_AGE])
      return REJECT(error, "the layer '%s' cannot loop: its particles have no age",
                    scene->layers[index].name);
    if (!join(&frame->layers[index], ages_at(scene, frame->number), &survivors[index], &joined,
              error))
      return false;
    *found += joined.count - survivors[index].count;
    free(survivors[index].values[CHANNEL_X]);
    survivors[index] = joined;
  }
  return true;
}

bool loop_prepare(Looping *looping, Shot *shot, Error *error) {
  const Scene *scene = shot->scene;
  const int length = scene->output.loop_frames;
  if (!length || looping->survivors) return true;
  looping->survivors =
      memory_zeroed((size_t)length * (size_t)scene->layer_count, sizeof(Particles), error);
  Frame *frame = memory_zeroed(1, sizeof *frame, error);
  for (int number = length + 1, found = 1; looping->survivors && frame && found && !error->status;
       number++) {
    frame->number = number;
    found = 0;
    if (ages_at(scene, number).least_s > LONGEST_LIFE_S || number > 2 * MAX_FRAME)
      error_set(error, STATUS_BAD_INPUT, "output.loop needs particles that live less than %g s",
                LONGEST_LIFE_S);
    else
      keep_survivors(looping, shot, frame, &found, error);
    frame_release(shot, frame);
  }
  free(frame);
  simulation_destroy(shot->simulation);
  shot->simulation = NULL;
  return !error->status;
}

bool loop_apply(const Looping *looping, const Scene *scene, Frame *frame, Error *error) {
  for (int index = 0; scene->output.loop_frames && index < scene->layer_count; index++) {
    if (!layer_is_simulated(&scene->layers[index])) continue;
    Particles *own = &frame->layers[index], joined;
    if (!join(own, ages_at(scene, frame->number),
              survivors_at(looping, scene, frame->number) + index, &joined, error))
      return false;
    free(own->values[CHANNEL_X]);
    *own = joined;
  }
  return true;
}

void loop_release(Looping *looping, const Scene *scene) {
  for (int index = 0; looping->survivors && index < scene->output.loop_frames * scene->layer_count;
       index++)
    free(looping->survivors[index].values[CHANNEL_X]);
  free(looping->survivors);
}
