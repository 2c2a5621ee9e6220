#include "studio/painter.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/watch.h"
#include "pipeline/loop.h"
#include "scene/parameters.h"
#include "scene/scene.h"
#include "scene/values.h"
#include "studio/moment.h"
#include "studio/scene_text.h"

#include <stdlib.h>
#include <turbojpeg.h>

enum { JPEG_QUALITY = 93 };

bool painter_open(Painter *painter, const Request *request, Error *error) {
  painter->request = request;
  interrupt_watch(&painter->stop);
  painter->pool = pool_create(request->threads, error);
  interrupt_watch(NULL);
  return painter->pool != NULL;
}

static void close_shot(Painter *painter) {
  picture_release(painter->shot.rendering, &painter->picture);
  painter->picture = (Picture){.image.format = {.depth_bits = 8, .alpha = ALPHA_NONE}};
  shot_close(&painter->shot);
  free(painter->framing.text);
  painter->framing.text = NULL;
}

void painter_close(Painter *painter) {
  close_shot(painter);
  scene_free(painter->scene);
  pool_destroy(painter->pool);
}

static bool same_framing(const Framing *one, const Framing *other) {
  return one->text && strcmp(one->text, other->text) == 0 && strcmp(one->view, other->view) == 0 &&
         one->size_px[0] == other->size_px[0] && one->size_px[1] == other->size_px[1] &&
         one->quality == other->quality && one->generation == other->generation;
}

static bool same_shape(const Object *one, const Object *other) {
  for (const Parameter *row = OBJECT_PARAMETERS; row->key; row++)
    if ((row->flags & SIMULATED || row->type == PARAMETER_PATH) &&
        memcmp((const char *)one + row->offset, (const char *)other + row->offset,
               parameter_size(row)) != 0)
      return false;
  return true;
}

// Making the meshes again would take as long as a small picture does.
static void pass_on_meshes(Scene *from, Scene *to) {
  for (int index = 0; index < from->object_count && index < to->object_count; index++) {
    Object *old = &from->objects[index];
    if (!old->mesh.boxes || !same_shape(old, &to->objects[index])) continue;
    to->objects[index].mesh = old->mesh;
    old->mesh = (Mesh){0};
  }
}

static bool open_shot(Painter *painter, const Framing *wanted, Error *error) {
  if (same_framing(&painter->framing, wanted)) return true;
  close_shot(painter);
  Framing *framing = &painter->framing;
  const bool same_files = framing->generation == wanted->generation;
  *framing = *wanted;
  framing->text = text_copy(wanted->text, error);
  char size[64], camera[sizeof framing->view + 8];
  snprintf(size, sizeof size, "size=[%d, %d]", framing->size_px[0], framing->size_px[1]);
  snprintf(camera, sizeof camera, "camera=%s", framing->view);
  // Maps are merged, so the scene's own camera is emptied first.
  const char *const overrides[] = {size, "camera=", camera};
  Scene *scene = scene_parse(wanted->path, wanted->text, strlen(wanted->text), overrides,
                             *wanted->view ? 3 : 1, error);
  if (scene && painter->scene && same_files) pass_on_meshes(painter->scene, scene);
  scene_free(painter->scene);
  painter->scene = scene;
  ShotSettings settings = painter->request->shot;
  settings.quality = framing->quality;
  settings.cache_folder = NULL;
  return !error->status &&
         shot_open(&painter->shot, painter->scene, &settings, painter->pool, error);
}

static bool encode_jpeg(const Image *image, Answer *answer, Error *error) {
  unsigned long size = tjBufSize(image->width_px, image->height_px, TJSAMP_444);
  unsigned char *bytes = memory_aligned(size, error);
  tjhandle encoder = bytes ? tjInitCompress() : NULL;
  const bool ok = encoder && tjCompress2(encoder, image->pixels, image->width_px,
                                         (int)image->row_bytes, image->height_px, TJPF_RGBX, &bytes,
                                         &size, TJSAMP_444, JPEG_QUALITY, TJFLAG_NOREALLOC) == 0;
  if (!ok) error_set(error, STATUS_FAILED, "cannot encode a JPEG: %s", tjGetErrorStr2(encoder));
  if (encoder) tjDestroy(encoder);
  answer->bytes = (char *)bytes;
  answer->size = size;
  return ok;
}

static bool encode_png(const Image *image, Answer *answer, Error *error) {
  Draft draft = {.stream = open_memstream(&answer->bytes, &answer->size), .path = "viewport.png"};
  if (!draft.stream) return FAIL(error, "out of memory");
  format_for(draft.path, error)->write(&draft, image, error);
  return (fclose(draft.stream) == 0 || FAIL(error, "out of memory")) && !error->status;
}

static bool paint(Painter *painter, const Order *order, Sample *sample, Answer *answer,
                  Error *error) {
  Shot *shot = &painter->shot;
  const Image *image = &painter->picture.image;
  const double began_s = wall_seconds();
  if (!open_shot(painter, &order->framing, error) ||
      !loop_check(shot->scene, (FrameRange){order->frame, order->frame, 1}, error))
    return false;
  // A fire that is still being lit stands in for the frame that was asked for.
  Frame frame = {.number = sample->number < 1 ? order->frame : sample->number};
  for (; sample->layer_count; sample->layer_count--)
    frame.layers[shot->cache.layers[sample->layer_count - 1]] =
        sample->layers[sample->layer_count - 1];
  const bool ok = shot_import(shot, &frame, error) &&
                  shot_render(shot, &frame, &painter->picture, 1, error) &&
                  shot_fetch(shot, &painter->picture, 1, error) &&
                  (order->lossless ? encode_png : encode_jpeg)(image, answer, error);
  if (ok)
    answer->json = json_pack("{s:i,s:I,s:f,s:f,s:o,s:o*}", "frame", sample->number, "particles",
                             (json_int_t)frame_particle_count(&frame), "simulateSeconds",
                             sample->simulate_s, "renderSeconds", wall_seconds() - began_s,
                             "moment", moment_to_json(shot->scene, frame.number), "arrows",
                             order->arrows ? arrows_to_json(&sample->arrows) : NULL);
  frame_release(shot, &frame);
  return ok;
}

bool painter_paint(Painter *painter, const Order *order, Sample *sample, Answer *answer,
                   Error *error) {
  interrupt_watch(&painter->stop);
  // A device that has failed or been stopped does nothing more.
  const bool ok = paint(painter, order, sample, answer, error);
  if (!ok) close_shot(painter);
  interrupt_watch(NULL);
  return ok;
}
