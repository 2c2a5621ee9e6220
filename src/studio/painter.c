#include "studio/painter.h"

#include "base/memory.h"
#include "pipeline/loop.h"
#include "render/camera.h"
#include "scene/scene.h"
#include "studio/fields.h"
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
  scene_free(painter->scene);
  free(painter->framing.text);
  painter->scene = NULL;
  painter->framing.text = NULL;
}

void painter_close(Painter *painter) {
  close_shot(painter);
  pool_destroy(painter->pool);
}

static bool same_framing(const Framing *one, const Framing *other) {
  return one->text && strcmp(one->text, other->text) == 0 && strcmp(one->view, other->view) == 0 &&
         one->size_px[0] == other->size_px[0] && one->size_px[1] == other->size_px[1] &&
         one->quality == other->quality && one->generation == other->generation;
}

static bool open_shot(Painter *painter, const Framing *wanted, Error *error) {
  if (same_framing(&painter->framing, wanted)) return true;
  close_shot(painter);
  Framing *framing = &painter->framing;
  *framing = *wanted;
  framing->text = text_copy(wanted->text, error);
  char size[64], camera[sizeof framing->view + 8];
  snprintf(size, sizeof size, "size=[%d, %d]", framing->size_px[0], framing->size_px[1]);
  snprintf(camera, sizeof camera, "camera=%s", framing->view);
  // Maps are merged, so the scene's own camera is emptied first.
  const char *const overrides[] = {size, "camera=", camera};
  if (framing->text)
    painter->scene = scene_parse(framing->path, framing->text, strlen(framing->text), overrides,
                                 *framing->view ? 3 : 1, error);
  ShotSettings settings = painter->request->shot;
  settings.quality = framing->quality;
  settings.cache_folder = NULL;
  return painter->scene &&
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

static json_t *vector_to_json(const double v[3]) { return json_pack("[f,f,f]", v[0], v[1], v[2]); }

// The focal length is in heights of the picture, so that it serves any size.
static json_t *camera_to_json(const Scene *scene, double time_s) {
  const Camera camera = camera_at(scene, time_s);
  return json_pack(
      "{s:o,s:o,s:[o,o,o],s:f,s:b}", "eye", vector_to_json(camera.eye_m), "lookAt",
      vector_to_json(scene_camera(scene, time_s).look_at_m), "axes", vector_to_json(camera.axes[0]),
      vector_to_json(camera.axes[1]), vector_to_json(camera.axes[2]), "focal",
      (double)camera.view.focal_px / scene->size_px[1], "parallel", camera.view.parallel);
}

typedef struct {
  const Track *tracks;
  double time_s;
  json_t *values;
} Viewpoint;

static void add_keyed_value(void *context, const Field *field) {
  const Viewpoint *pose = context;
  const Track *track = tracks_find(pose->tracks, field->value, sizeof(double));
  if (!track || !(field->parameter->flags & KEYABLE)) return;
  double value[3] = {0};
  track_value(track, pose->time_s, value);
  json_array_append_new(pose->values, json_pack("[s,s,s,o]", field->collection, field->item,
                                                field->parameter->key, vector_to_json(value)));
}

// The time, the camera, and what the keyframes give then.
static json_t *moment_to_json(const Scene *scene, int frame) {
  Viewpoint pose = {scene->tracks, scene_time_s(scene, frame), json_array()};
  scene_visit(scene, add_keyed_value, &pose);
  return json_pack("{s:f,s:o,s:o}", "time", pose.time_s, "camera",
                   camera_to_json(scene, pose.time_s), "keyed", pose.values);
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
