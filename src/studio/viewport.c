#include "studio/viewport.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "scene/scene.h"
#include "studio/scene_text.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { MAX_VIEWPORT_SIDE = 4096, MAX_FRAMES_AHEAD = 4, POLL_MICROSECONDS = 3000 };

static const double PATIENCE_S = 0.1; // for a frame that is being simulated

bool viewport_open(Viewport *viewport, const Request *request, size_t budget_bytes, Error *error) {
  viewport->request = request;
  viewport->budget_bytes = budget_bytes;
  pthread_mutex_init(&viewport->lock, NULL);
  pthread_mutex_init(&viewport->painting, NULL);
  return painter_open(&viewport->painter, request, error);
}

void viewport_close(Viewport *viewport) {
  for (int which = 0; which < VERSION_COUNT; which++)
    viewport_show(viewport, which, "", NULL, &(Error){0});
  painter_close(&viewport->painter);
}

static Scene *parse(const Version *version, Error *error) {
  return scene_parse(version->path, version->text, strlen(version->text), NULL, 0, error);
}

static void cancel_refinement(Viewport *viewport) {
  viewport->ticket++;
  if (viewport->refining) atomic_store(&viewport->painter.stop, true);
}

static void empty_slot(SimulatorSlot *slot) {
  simulator_destroy(slot->simulator);
  slot->simulator = NULL;
}

// Changes when the particles do. It goes by a mesh file's date, so that an edit need not read it.
static uint64_t simulation_key(const Scene *scene) {
  uint64_t key = cache_open(scene, NULL).key + (uint64_t)scene->output.loop_frames;
  for (const Object *object = scene->objects; object < scene->objects + scene->object_count;
       object++) {
    struct stat status;
    if (stat(object->file, &status) != 0) continue;
    key = XXH3_64bits_withSeed(&status.st_mtim, sizeof status.st_mtim, key + status.st_ino);
  }
  return key;
}

bool viewport_show(Viewport *viewport, int which, const char *path, const char *text,
                   Error *error) {
  Version shown = {.text = text ? text_copy(text, error) : NULL};
  snprintf(shown.path, sizeof shown.path, "%s", path);
  Scene *scene = shown.text ? parse(&shown, error) : NULL;
  if (scene) {
    shown.key = simulation_key(scene);
    shown.simulated = cache_open(scene, NULL).layer_count;
    scene_free(scene);
  }
  if (error->status) {
    free(shown.text);
    return false;
  }
  pthread_mutex_lock(&viewport->lock);
  cancel_refinement(viewport);
  Version *versions = viewport->versions;
  if (which == CURRENT && shown.key != versions[CURRENT].key) tracer_end(&viewport->tracer);
  free(versions[which].text);
  shown.number = ++viewport->changes;
  versions[which] = shown;
  for (SimulatorSlot *slot = viewport->slots; slot < viewport->slots + VERSION_COUNT; slot++)
    if (slot->key != versions[CURRENT].key && slot->key != versions[PINNED].key) empty_slot(slot);
  pthread_mutex_unlock(&viewport->lock);
  return true;
}

void viewport_refresh(Viewport *viewport) {
  pthread_mutex_lock(&viewport->lock);
  viewport->generation++;
  for (SimulatorSlot *slot = viewport->slots; slot < viewport->slots + VERSION_COUNT; slot++)
    if (slot->simulator && simulator_failed(slot->simulator)) empty_slot(slot);
  pthread_mutex_unlock(&viewport->lock);
}

static SimulatorSlot *slot_for(Viewport *viewport, const Version *version) {
  SimulatorSlot *slots = viewport->slots;
  for (SimulatorSlot *slot = slots; slot < slots + VERSION_COUNT; slot++)
    if (slot->simulator && slot->key == version->key) return slot;
  return slots[0].simulator ? &slots[1] : &slots[0];
}

static Simulator *simulator_for(Viewport *viewport, const Version *version, Error *error) {
  SimulatorSlot *slot = slot_for(viewport, version);
  Scene *scene = slot->simulator ? NULL : parse(version, error);
  if (scene)
    *slot = (SimulatorSlot){
        version->key, simulator_create(scene, viewport->request, viewport->budget_bytes, error)};
  return slot->simulator;
}

void viewport_prepare(Viewport *viewport) {
  pthread_mutex_lock(&viewport->lock);
  const Version *version = &viewport->versions[CURRENT];
  Simulator *simulator = version->simulated ? simulator_for(viewport, version, &(Error){0}) : NULL;
  if (simulator) simulator_want(simulator, 1, 1);
  pthread_mutex_unlock(&viewport->lock);
}

// A picture request, and the state of things when it came.
typedef struct {
  Order order;
  int pinned, refinement;
  int stand_in; // whether the latest frame will do, if this one is not there yet
  int ahead;    // further frames to simulate meanwhile
  int ticket, version_number;
  Sample sample;
} Errand;

// Looks along one axis with parallel rays, from well outside what it shows.
static bool read_view(json_t *view, Framing *framing) {
  const char *plane;
  double at[3], extent_m;
  if (json_unpack(view, "{s:s,s:[FFF!],s:F}", "plane", &plane, "centre", &at[0], &at[1], &at[2],
                  "extent", &extent_m))
    return false;
  const int normal = text_choice("yz|xz|xy", plane);
  double eye[3] = {at[0], at[1], at[2]};
  if (normal < 0) return false;
  eye[normal] += (normal == 1 ? -8 : 8) * extent_m;
  snprintf(framing->view, sizeof framing->view,
           "{projection: orthographic, extent: %.9g, eye: [%.12g, %.12g, %.12g], "
           "look_at: [%.12g, %.12g, %.12g]}",
           extent_m, eye[0], eye[1], eye[2], at[0], at[1], at[2]);
  return true;
}

static bool read_errand(const json_t *request, Errand *errand, Error *error) {
  Framing *framing = &errand->order.framing;
  int *size = framing->size_px, *frame = &errand->order.frame, arrows = false, lossless = false;
  const char *quality = "draft";
  json_t *view = NULL;
  if (json_unpack((json_t *)request, "{s:i,s:[ii!],s?s,s?o,s?b,s?b,s?b,s?b,s?i,s?b}", "frame",
                  frame, "size", &size[0], &size[1], "quality", &quality, "view", &view, "pinned",
                  &errand->pinned, "refinement", &errand->refinement, "lossless", &lossless,
                  "arrows", &arrows, "ahead", &errand->ahead, "standIn", &errand->stand_in) ||
      (view && !read_view(view, framing)) || text_choice(QUALITY_NAMES, quality) < 0 ||
      *frame < 0 || *frame > MAX_FRAME || errand->ahead < 0)
    return REJECT(error, "a picture needs a frame, a size, and any view and quality that we know");
  framing->quality = (Quality)text_choice(QUALITY_NAMES, quality);
  errand->order.arrows = arrows;
  errand->order.lossless = lossless;
  if (errand->ahead > MAX_FRAMES_AHEAD) errand->ahead = MAX_FRAMES_AHEAD;
  return (size[0] <= MAX_VIEWPORT_SIDE && size[1] <= MAX_VIEWPORT_SIDE) ||
         REJECT(error, "the viewport is at most %d pixels a side", MAX_VIEWPORT_SIDE);
}

// Called with the lock held, which it drops while it waits.
static bool await_particles(Viewport *viewport, Errand *errand, Error *error) {
  const Version *version = &viewport->versions[errand->pinned ? PINNED : CURRENT];
  const int frame = errand->sample.number = errand->order.frame;
  errand->version_number = version->number;
  if (!version->text) return false;
  if (!version->simulated) return true;
  if (frame < 1) return REJECT(error, "frame 1 is the first");
  const double deadline_s = wall_seconds() + PATIENCE_S;
  while (viewport->ticket == errand->ticket) {
    Simulator *simulator = simulator_for(viewport, version, error);
    if (!simulator) return false;
    simulator_want(simulator, frame, frame + errand->ahead);
    if (simulator_copy(simulator, frame, errand->stand_in, &errand->sample, error)) return true;
    if (error->status || wall_seconds() >= deadline_s) return false;
    pthread_mutex_unlock(&viewport->lock);
    usleep(POLL_MICROSECONDS);
    pthread_mutex_lock(&viewport->lock);
  }
  return false;
}

// A first picture is always finished, or a drag would show none. A refinement gives way at once.
static void paint(Viewport *viewport, Errand *errand, Answer *answer, Error *error) {
  pthread_mutex_lock(&viewport->painting);
  pthread_mutex_lock(&viewport->lock);
  const bool stale = errand->refinement && errand->ticket != viewport->ticket;
  viewport->refining = errand->refinement;
  atomic_store(&viewport->painter.stop, false);
  pthread_mutex_unlock(&viewport->lock);
  if (!stale && painter_paint(&viewport->painter, &errand->order, &errand->sample, answer, error))
    json_object_set_new(answer->json, "version", json_integer(errand->version_number));
  pthread_mutex_unlock(&viewport->painting);
}

void viewport_picture(Viewport *viewport, const json_t *request, Answer *answer, Error *error) {
  Errand *errand = memory_zeroed(1, sizeof *errand, error);
  if (!errand) return;
  Framing *framing = &errand->order.framing;
  if (read_errand(request, errand, error)) {
    pthread_mutex_lock(&viewport->lock);
    cancel_refinement(viewport);
    errand->ticket = viewport->ticket;
    if (await_particles(viewport, errand, error)) {
      const Version *version = &viewport->versions[errand->pinned ? PINNED : CURRENT];
      framing->text = text_copy(version->text, error);
      framing->generation = viewport->generation;
      memcpy(framing->path, version->path, sizeof framing->path);
    }
    pthread_mutex_unlock(&viewport->lock);
  }
  if (framing->text) paint(viewport, errand, answer, error);
  if (error->status == STATUS_INTERRUPTED) *error = (Error){0};
  if (!answer->json) {
    answer->json = json_pack("{s:b}", "pending", true);
    answer->size = 0;
  }
  sample_release(&errand->sample);
  free(framing->text);
  free(errand);
}

json_t *viewport_paths(Viewport *viewport, Error *error) {
  Tracer *tracer = &viewport->tracer;
  pthread_mutex_lock(&viewport->lock);
  Scene *scene = tracer->scene ? NULL : parse(&viewport->versions[CURRENT], error);
  if (scene) tracer_start(tracer, scene, viewport->request->threads, error);
  const bool done = atomic_load(&tracer->job.done);
  if (done) *error = tracer->error;
  json_t *answer = done ? json_pack("{s:o}", "paths", json_deep_copy(tracer->paths))
                        : json_pack("{s:b}", "pending", true);
  pthread_mutex_unlock(&viewport->lock);
  return answer;
}

json_t *viewport_report(Viewport *viewport) {
  pthread_mutex_lock(&viewport->lock);
  const Version *current = &viewport->versions[CURRENT], *pinned = &viewport->versions[PINNED];
  const SimulatorSlot *slot = slot_for(viewport, current);
  json_t *report = slot->simulator ? simulator_report(slot->simulator)
                                   : json_pack("{s:[],s:i}", "held", "simulated", 0);
  json_object_update_new(
      report, json_pack("{s:o,s:i,s:i}", "simulation",
                        json_sprintf("%016llx", (unsigned long long)current->key), "version",
                        current->number, "pinned", pinned->text ? pinned->number : 0));
  pthread_mutex_unlock(&viewport->lock);
  return report;
}
