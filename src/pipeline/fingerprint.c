#include "pipeline/fingerprint.h"

#include "base/memory.h"
#include "scene/fields.h"
#include "scene/values.h"
#include "sim/method.h"
#include "sim/methods/import.h"

#include <stdlib.h>
#include <xxhash.h>

enum { MAX_SEQUENCES = 256, PIECE_BYTES = 1 << 26 };

typedef struct {
  const Scene *scene;
  uint64_t shared; // by every frame
  int sequence_count;
  const char *sequences[MAX_SEQUENCES];
  FrameRange range;
  uint64_t *frames;
} Digest;

uint64_t fingerprint_add(uint64_t fingerprint, const void *bytes, size_t size) {
  return XXH3_64bits_withSeed(bytes, size, fingerprint);
}

// A file that cannot be read is reported by whatever needs it.
static uint64_t add_file(uint64_t fingerprint, const char *path) {
  Mapping file;
  file_map(path, &file, &(Error){0});
  for (size_t at = 0; at < file.size && !interrupted(NULL); at += PIECE_BYTES)
    fingerprint = fingerprint_add(fingerprint, file.bytes + at,
                                  file.size - at < PIECE_BYTES ? file.size - at : PIECE_BYTES);
  file_unmap(&file);
  return fingerprint;
}

static void add_bytes(Digest *digest, const void *bytes, size_t size) {
  digest->shared = fingerprint_add(digest->shared, bytes, size);
}

static void add_text(Digest *digest, const char *text) { add_bytes(digest, text, strlen(text)); }

static void add_parameter(Digest *digest, const Parameter *parameter, const void *field) {
  const Track *track = tracks_find(digest->scene->tracks, field, 1);
  add_text(digest, parameter->key);
  if (track) {
    add_bytes(digest, &track->ease, sizeof track->ease);
    add_bytes(digest, track->keys, (size_t)track->count * sizeof(Keyframe));
  } else if (parameter->type == PARAMETER_RAMP) {
    const Ramp *ramp = field;
    add_bytes(digest, ramp->stops, ramp->count > 0 ? (size_t)ramp->count * sizeof *ramp->stops : 0);
  } else if (parameter->type == PARAMETER_NAME) {
    add_text(digest, field);
  } else if (parameter->type != PARAMETER_PATH) {
    add_bytes(digest, field, parameter_size(parameter));
  } else if (sequence_names_several(field) && digest->sequence_count < MAX_SEQUENCES) {
    digest->sequences[digest->sequence_count++] = field;
  } else {
    digest->shared = add_file(digest->shared, field);
  }
}

static void add_field(void *context, const Field *field) {
  Digest *digest = context;
  const char *key = field->parameter->key;
  bool matters =
      *field->collection || (strcmp(key, "frames") != 0 && strncmp(key, "output.", 7) != 0);
  // A radius that was fitted to other frames' files must not make this one's look stale.
  for (int index = 0; index < digest->scene->layer_count; index++) {
    const Layer *layer = &digest->scene->layers[index];
    const ImportSettings *import = layer_is_simulated(layer) ? NULL : layer->settings;
    matters &= !(import && import->radius_unused && field->value == &import->radius_m);
  }
  add_text(digest, field->item);
  if (matters) add_parameter(digest, field->parameter, field->value);
}

static void add_scene(Digest *digest, const Scene *scene) {
  scene_visit(scene, add_field, digest);
  add_bytes(digest, scene->output.background.colour, sizeof scene->output.background.colour);
  add_bytes(digest, &scene->output.loop_frames, sizeof scene->output.loop_frames);
  for (const Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++)
    add_text(digest, layer->method->name);
  // A mesh's file may keep its triangles in another.
  for (const Object *object = scene->objects; object < scene->objects + scene->object_count;
       object++)
    add_bytes(digest, object->mesh.facets,
              (size_t)object->mesh.facet_count * sizeof *object->mesh.facets);
}

static void add_frames(const void *context, int begin, int end) {
  const Digest *digest = context;
  for (int item = begin; item < end; item++) {
    const int frame = frame_range_at(digest->range, item);
    digest->frames[item] = fingerprint_add(digest->shared, &frame, sizeof frame);
    for (int index = 0; index < digest->sequence_count; index++) {
      char path[PATH_CAPACITY];
      sequence_path(digest->sequences[index], frame, path);
      digest->frames[item] = add_file(digest->frames[item], path);
    }
  }
}

uint64_t *fingerprints_create(const Shot *shot, FrameRange range, Error *error) {
  const int count = frame_range_count(range);
  Digest digest = {.scene = shot->scene,
                   .shared = add_file(0, "/proc/self/exe"),
                   .range = range,
                   .frames = memory_zeroed((size_t)count, sizeof(uint64_t), error)};
  if (!digest.frames) return NULL;
  add_bytes(&digest, (int[]){shot->settings.quality, shot->on_cuda}, sizeof(int[2]));
  add_text(&digest, shot->settings.lanes ? shot->settings.lanes : "");
  add_scene(&digest, shot->scene);
  pool_loop(shot->pool, count, digest.sequence_count ? 1 : count, add_frames, &digest);
  if (!interrupted(error)) return digest.frames;
  free(digest.frames);
  return NULL;
}
