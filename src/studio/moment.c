#include "studio/moment.h"

#include "render/camera.h"
#include "scene/fields.h"
#include "sim/methods/flame_flow.h"
#include "sim/source.h"

#define JSON_VECTOR(v) json_pack("[f,f,f]", (double)(v)[0], (double)(v)[1], (double)(v)[2])

// The focal length is in heights of the picture, so that it serves any size.
static json_t *camera_to_json(const Scene *scene, double time_s) {
  const Camera camera = camera_at(scene, time_s);
  const CameraSettings settings = scene_camera(scene, time_s);
  return json_pack("{s:o,s:o,s:[o,o,o],s:f,s:b}", "eye", JSON_VECTOR(camera.eye_m), "lookAt",
                   JSON_VECTOR(settings.look_at_m), "axes", JSON_VECTOR(camera.axes[0]),
                   JSON_VECTOR(camera.axes[1]), JSON_VECTOR(camera.axes[2]), "focal",
                   (double)camera.view.focal_px / scene->size_px[1], "parallel",
                   camera.view.parallel);
}

typedef struct {
  const Scene *scene;
  double time_s;
  json_t *values, *emitters;
} Gathering;

static void gather_field(void *context, const Field *field) {
  const Gathering *gathering = context;
  const Parameter *parameter = field->parameter;
  const Track *track = tracks_find(gathering->scene->tracks, field->value, 1);
  double value[3] = {0};
  if (track)
    track_value(track, gathering->time_s, value);
  else if (parameter->flags & AUTOMATIC && parameter->type == PARAMETER_NUMBER)
    value[0] = *(const double *)field->value;
  else if (parameter->flags & AUTOMATIC && parameter->type == PARAMETER_VECTOR)
    memcpy(value, field->value, sizeof value);
  else
    return;
  char id[256];
  snprintf(id, sizeof id, *field->collection ? "%s/%s/%s" : "%s%s%s", field->collection,
           field->item, parameter->key);
  if (isfinite(value[0])) json_object_set_new(gathering->values, id, JSON_VECTOR(value));
}

static bool has_source(const Method *method) {
  const Parameter *parameter = method->parameters;
  while (parameter->key && strcmp(parameter->key, "emitter.object") != 0) parameter++;
  return parameter->key;
}

// Smoke takes a share of the usual power that only its method knows.
static void gather_source(const Gathering *gathering, const Layer *layer) {
  const Source source = source_describe(gathering->scene, layer->settings, 1);
  const SourceSettings now = source_at(&source, gathering->time_s);
  const Pose pose = source_pose(&source, gathering->time_s);
  json_object_set_new(gathering->emitters, layer->name,
                      json_pack("{s:o,s:[o,o,o],s:o,s:o,s:f,s:o*}", "centre",
                                JSON_VECTOR(pose.centre_m), "axes", JSON_VECTOR(pose.axes[0]),
                                JSON_VECTOR(pose.axes[1]), JSON_VECTOR(pose.axes[2]), "low",
                                JSON_VECTOR(source.low_m), "high", JSON_VECTOR(source.high_m),
                                "emitter.radius", now.radius_m, "power",
                                layer->method == &FLAME_FLOW ? json_real(now.power_kw) : NULL));
}

json_t *moment_to_json(const Scene *scene, int frame) {
  Gathering gathering = {scene, scene_time_s(scene, frame), json_object(), json_object()};
  scene_visit(scene, gather_field, &gathering);
  for (const Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++)
    if (has_source(layer->method)) gather_source(&gathering, layer);
  return json_pack("{s:f,s:o,s:o,s:o}", "time", gathering.time_s, "camera",
                   camera_to_json(scene, gathering.time_s), "values", gathering.values, "emitters",
                   gathering.emitters);
}
