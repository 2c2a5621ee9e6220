#include "compare/study/study.h"

#include "compare/canvas.h"
#include "compare/clip.h"
#include "sim/simulation.h"

CompareRequest study_request(const Study *study, int width_px, int height_px, int last_frame) {
  CompareRequest request = study->shared;
  if (!request.size_px[0]) request.size_px[0] = width_px, request.size_px[1] = height_px;
  if (!request.frames.step) request.frames = (FrameRange){1, last_frame, 1};
  return request;
}

void study_add_clip(CompareRequest *request, ClipRequest clip) {
  clip.quality = request->shot.quality;
  if (!clip.label) clip.label = clip.source;
  request->clips[request->clip_count++] = clip;
}

CompareResult study_compare(const Study *study, const CompareRequest *request, const char *prefix) {
  CompareResult result = {0};
  if (!study_ok(study)) return result;
  study->report->prefix = prefix;
  Comparison *comparison = comparison_open(request, study->pool, study->report->error);
  if (comparison) comparison_run(comparison, study->report, &result);
  comparison_close(comparison);
  study->report->prefix = "";
  return result;
}

bool rig_open(Rig *rig, const ClipRequest *clip, const CompareRequest *shared, Pool *pool,
              Error *error) {
  *rig = (Rig){.picture.image.format = PANEL_PIXELS, .frame.number = 1};
  rig->scene = error->status ? NULL : clip_scene(clip, shared, error);
  if (!rig->scene) return false;
  memcpy(rig->scene->size_px, shared->size_px, sizeof shared->size_px);
  while (strcmp(rig->scene->layers[rig->layer].name, "main") != 0) rig->layer++;
  ShotSettings settings = shared->shot;
  settings.cache_folder = NULL; // which would be timed in place of the simulation
  return shot_open(&rig->shot, rig->scene, &settings, pool, error);
}

bool rig_light(Rig *rig, Error *error) {
  rig->simulation = simulation_create(rig->scene, rig->shot.simulating, error);
  if (!rig->simulation) return false;
  simulation_reach(rig->simulation, rig->layer, 0);
  return device_finish(rig->shot.simulating, error);
}

bool rig_draw(Rig *rig, Frame *frame, Error *error) {
  return shot_render(&rig->shot, frame, &rig->picture, 1, error) &&
         shot_fetch(&rig->shot, &rig->picture, 1, error);
}

void rig_close(Rig *rig) {
  simulation_destroy(rig->simulation);
  if (rig->shot.rendering) {
    frame_release(&rig->shot, &rig->frame);
    picture_release(rig->shot.rendering, &rig->picture);
  }
  shot_close(&rig->shot);
  scene_free(rig->scene);
}

double drawing_seconds(Pool *pool) {
  return pool_cpu_seconds(pool, STAGE_TREE) + pool_cpu_seconds(pool, STAGE_MARCH);
}

Table conclusions_table(void) {
  static const Column columns[] = {{"published", "Published", WORDS},
                                   {"measured", "Measured here", WORDS},
                                   {"verdict", "Verdict", WORDS},
                                   {0}};
  return (Table){"conclusions", "The published conclusions against this run's measures.", columns,
                 NULL};
}

void conclusions_add(Table *table, const char *claim, Verdict verdict, const char *format, ...) {
  static const char *const verdicts[] = {"differs", "agrees", "not tested"};
  va_list values;
  va_start(values, format);
  g_autofree char *measured = g_strdup_vprintf(format, values);
  va_end(values);
  table_words(table, "%s", claim);
  table_words(table, "%s", measured);
  table_words(table, "%s", verdicts[verdict]);
}
