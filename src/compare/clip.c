#include "compare/clip.h"

#include "base/text.h"
#include "compare/canvas.h"
#include "pipeline/imports.h"
#include "scene/scene.h"

bool names_footage(const char *source) {
  return text_choice(".png|.tif|.tiff|.exr|.jpg|.jpeg|.mp4|.m4v|.mov|.mkv|.webm|.avi|.gif|.mpg|"
                     ".mpeg|.mts|.ts|.wmv|.ogv|.y4m|.mxf",
                     path_extension(source)) >= 0;
}

static bool load_footage(Clip *clip, Error *error) {
  if (!footage_open(&clip->footage, clip->request->source, error)) return false;
  memcpy(clip->size_px, clip->footage.size_px, sizeof clip->size_px);
  clip->frames = clip->footage.frames;
  clip->fps = clip->footage.fps;
  if (clip->footage.format.depth_bits == 32) clip_note(clip, "linear, so clipped to sRGB");
  return true;
}

Scene *clip_scene(const ClipRequest *request, const CompareRequest *shared, Error *error) {
  g_autoptr(GPtrArray) list = g_ptr_array_new();
  for (int index = 0; index < shared->override_count; index++)
    g_ptr_array_add(list, (char *)shared->overrides[index]);
  for (const char *const *override = request->overrides; *override; override++)
    g_ptr_array_add(list, (char *)*override);
  const char *const *overrides = (const char *const *)list->pdata, *source = request->source;
  Error problem = {0};
  Scene *scene = request->text ? scene_parse(source, request->text, strlen(request->text),
                                             overrides, (int)list->len, &problem)
                               : scene_load(source, overrides, (int)list->len, &problem);
  // A --set can suit one scene and not another.
  if (!scene && strstr(problem.message, source))
    error_set(error, problem.status, "%s", problem.message);
  if (!scene) error_set(error, problem.status, "%s: %s", source, problem.message);
  return scene;
}

static bool load_scene(Clip *clip, const CompareRequest *shared, Error *error) {
  clip->scene = clip_scene(clip->request, shared, error);
  if (!clip->scene) return false;
  memcpy(clip->size_px, clip->scene->size_px, sizeof clip->size_px);
  clip->fps = clip->scene->fps;
  return scene_frame_range(clip->scene, &clip->frames, error);
}

bool clip_load(Clip *clip, const ClipRequest *request, const CompareRequest *shared, Error *error) {
  clip->request = request;
  clip->pace = 1;
  clip->fitting = g_string_new("");
  return names_footage(request->source) ? load_footage(clip, error)
                                        : load_scene(clip, shared, error);
}

void clip_close(Clip *clip) {
  shot_close(&clip->shot);
  scene_free(clip->scene);
  footage_close(&clip->footage);
  free(clip->decoded.pixels);
  if (clip->fitting) g_string_free(clip->fitting, true);
}

void clip_note(Clip *clip, const char *format, ...) {
  if (clip->fitting->len) g_string_append(clip->fitting, "; ");
  va_list values;
  va_start(values, format);
  g_string_append_vprintf(clip->fitting, format, values);
  va_end(values);
}

int clip_frame(const Clip *clip, int frame) {
  const int number = clip->frames.first + (int)ceil((frame - 1) * clip->pace - 0.5 - 1e-6);
  return clip->scene ? number : MIN(number, clip->frames.last);
}

static bool fit_panel(const Image *image, const int size_px[2], Pool *pool, Take *take,
                      Error *error) {
  if (!take->fitted.pixels && !image_create(&take->fitted, size_px, error)) return false;
  image_fit(image, &take->fitted, pool);
  take->panel = &take->fitted;
  return true;
}

static bool decode(Clip *clip, int number, Pool *pool, Error *error) {
  pool_charge(pool, STAGE_READ);
  if (clip->decoded.pixels && clip->decoded_number == number) return true;
  clip->decoded_number = number;
  return footage_read_as(&clip->footage, number, PANEL_PIXELS, &clip->decoded, error);
}

bool clip_prepare(Clip *clip, int frame, const int size_px[2], Pool *pool, Take *take,
                  Error *error) {
  pool_keep_ledger(pool, &clip->ledger);
  take->frame.number = clip_frame(clip, frame);
  if (!clip->scene) {
    if (decode(clip, take->frame.number, pool, error))
      fit_panel(&clip->decoded, size_px, pool, take, error);
  } else if (shot_particles(&clip->shot, &take->frame, error)) {
    clip->frames_simulated += !take->frame.cached && clip->shot.cache.layer_count;

    take->simulation_bytes = clip->shot.simulating->reserved_bytes;
    for (int layer = 0; layer < clip->scene->layer_count; layer++)
      take->simulation_bytes += particles_bytes(&take->frame.layers[layer]);
  }
  pool_keep_ledger(pool, NULL);
  return !error->status;
}

bool clip_draw(Clip *clip, Frame *particles, const int size_px[2], Pool *pool, Take *take,
               Error *error) {
  pool_keep_ledger(pool, &clip->ledger);
  Image *image = &take->picture.image;
  image->format = PANEL_PIXELS;
  take->panel = image;
  take->particle_count = 0;
  for (int layer = 0; layer < clip->scene->layer_count; layer++)
    if (clip->scene->layers[layer].visible) take->particle_count += particles->layers[layer].count;
  if (shot_render(&clip->shot, particles, &take->picture, 1, error) &&
      shot_fetch(&clip->shot, &take->picture, 1, error) &&
      (image->width_px != size_px[0] || image->height_px != size_px[1]))
    fit_panel(image, size_px, pool, take, error);
  take->rendering_bytes = clip->shot.rendering->reserved_bytes;
  pool_keep_ledger(pool, NULL);
  return !error->status;
}

void take_release(Clip *clip, Take *take) {
  free(take->fitted.pixels);
  if (!clip->shot.rendering) return;
  frame_release(&clip->shot, &take->frame);
  picture_release(clip->shot.rendering, &take->picture);
}
