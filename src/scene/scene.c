#include "scene/scene.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/binding.h"
#include "scene/parameters.h"
#include "sim/method.h"

#include <stdlib.h>
#include <sys/stat.h>

const BuiltinScene *builtin_scene(const char *name, Error *error) {
  Suggestion near = {.typed = name};
  for (const BuiltinScene *scene = BUILTIN_SCENES; scene->name; scene++) {
    if (strcmp(scene->name, name) == 0) return scene;
    suggestion_offer(&near, scene->name);
  }
  if (*near.best)
    error_set(error, STATUS_BAD_INPUT, "%s: no such file or built-in scene; did you mean '%s'?",
              name, near.best);
  else
    error_set(error, STATUS_BAD_INPUT,
              "%s: no such file or built-in scene; `brazier scenes` lists them", name);
  return NULL;
}

static Value *parse_text(const char *source, bool in_file, const char *text, Error *error) {
  return document_parse(source, in_file, text, strlen(text), error);
}

// A particle file stands for a scene that leaves everything to be fitted to it.
static Value *particle_file_document(const char *path, Error *error) {
  Value *document =
      parse_text(path, false,
                 "{camera: {eye: auto, look_at: auto}, layers: {main: {method: import, file: '', "
                 "shade: {model: auto, extinction: auto, ramp: auto}}}}",
                 error);
  if (!document) return NULL;
  Value *file = document_find(document, "layers.main.file");
  free(file->text);
  file->text = strdup(path);
  if (file->text || FAIL(error, "out of memory")) return document;
  document_free(document);
  return NULL;
}

static Value *open_document(const char *name, Error *error) {
  if (strcasecmp(path_extension(name), ".ply") == 0) return particle_file_document(name, error);
  // A folder called campfire, as `-o campfire/####.png` makes, must not hide the built-in scene.
  struct stat status;
  if (!strpbrk(name, "./") && (stat(name, &status) != 0 || S_ISDIR(status.st_mode))) {
    const BuiltinScene *builtin = builtin_scene(name, error);
    return builtin ? parse_text(builtin->name, true, builtin->text, error) : NULL;
  }
  Mapping file;
  if (!file_map(name, &file, error)) return NULL;
  Value *document = document_parse(name, true, file.bytes, file.size, error);
  file_unmap(&file);
  return document;
}

static bool apply_override(Value *document, const char *override, Error *error) {
  const char *equals = strchr(override, '=');
  if (!equals || equals == override)
    return REJECT(error, "--set needs KEY=VALUE, not '%s'", override);
  char key[512];
  snprintf(key, sizeof key, "%.*s", (int)(equals - override), override);
  Value *value = parse_text(override, false, equals + 1, error);
  return value && document_set(document, key, value, error);
}

static const Method *find_method(const Value *layers, const Value *entry, Error *error) {
  const Value *name = document_find(entry, "method");
  Suggestion near = {.typed = name && name->kind == VALUE_TEXT ? name->text : ""};
  char names[512] = "";
  for (const Method *const *method = METHODS; *method; method++) {
    if (strcmp((*method)->name, near.typed) == 0) return *method;
    suggestion_offer(&near, (*method)->name);
    text_append(names, sizeof names, "%s%s", *names ? ", " : "", (*method)->name);
  }
  if (name && *near.best)
    error_at(error, name->place, "unknown method '%.60s'; did you mean '%s'?", near.typed,
             near.best);
  if (name)
    error_at(error, name->place, "unknown method '%.60s'; it is one of %s", near.typed, names);
  for (const Value *key = entry->kind == VALUE_MAP ? entry->first : NULL; key; key = key->next) {
    Suggestion typo = {.typed = key->key};
    suggestion_offer(&typo, "method");
    if (*typo.best)
      error_at(error, key->key_place, "unknown key '%s'; did you mean 'method'?", key->key);
  }
  if (!entry->key_place.line && entry != layers->first)
    error_at(error, entry->key_place, "the scene has no layer '%s'; its first is '%s'", entry->key,
             layers->first->key);
  error_at(error, entry->key_place, "the layer '%s' needs a method: one of %s", entry->key, names);
  return NULL;
}

static bool bind_layer(const Value *layers, const Value *entry, Layer *layer, Error *error) {
  if (strlen(entry->key) >= NAME_CAPACITY)
    return REJECT_AT(error, entry->key_place, "a layer's name has at most %d bytes",
                     NAME_CAPACITY - 1);
  snprintf(layer->name, sizeof layer->name, "%s", entry->key);
  const Method *method = layer->method = find_method(layers, entry, error);
  if (!method) return false;
  layer->settings = memory_zeroed(1, method->settings_size, error);
  const Section sections[] = {
      {LAYER_PARAMETERS, layer}, {method->parameters, layer->settings}, {0}};
  const bool ok = layer->settings && bind_defaults(sections, method->layer_defaults, error) &&
                  bind_map(sections, entry, "method", error);
  for (const Parameter *parameter = method->parameters; ok && parameter->key; parameter++)
    if (!parameter->initial && !document_find(entry, parameter->key))
      return REJECT_AT(error, entry->key_place, "the layer '%s' needs a '%s'", entry->key,
                       parameter->key);
  const Shade *shade = &layer->shade;
  if (ok && layer_is_simulated(layer) &&
      (shade->model == AUTO || shade->ramp.count == AUTO || isnan(shade->extinction_per_m)))
    return REJECT_AT(error, document_find(entry, "shade")->key_place,
                     "`auto` shading is for imported particles only");
  return ok;
}

static bool check_scene(const Value *document, const Scene *scene, Error *error) {
  const double *eye = scene->camera.eye_m, *target = scene->camera.look_at_m;
  if (fabs(eye[0] - target[0]) + fabs(eye[1] - target[1]) + fabs(eye[2] - target[2]) < 1e-12) {
    const Value *culprit = document_find(document, "camera.look_at");
    const Value *given_eye = document_find(document, "camera.eye");
    if (!culprit || (given_eye && !given_eye->place.line)) culprit = given_eye;
    return REJECT_AT(error, culprit->place,
                     "the camera looks at itself: camera.eye and camera.look_at must differ");
  }
  if (scene->camera.near_m >= scene->camera.far_m)
    return REJECT_AT(error, document_find(document, "camera.near")->place,
                     "camera.near must be less than camera.far");
  const int depth = scene->output.depth_bits;
  return depth == AUTO || depth == 8 || depth == 16 || depth == 32 ||
         REJECT_AT(error, document_find(document, "output.depth")->place,
                   "output.depth is %d, but must be 8, 16 or 32", depth);
}

static bool bind_scene(const Value *document, Scene *scene, Error *error) {
  const Section sections[] = {{SCENE_PARAMETERS, scene}, {OUTPUT_PARAMETERS, scene}, {0}};
  if (!bind_defaults(sections, NULL, error) || !bind_map(sections, document, "layers", error) ||
      !check_scene(document, scene, error))
    return false;
  const Value *layers = document_find(document, "layers");
  if (!layers || value_is_blank(layers)) return true;
  if (layers->kind != VALUE_MAP)
    return REJECT_AT(error, layers->place,
                     "layers go by name, as in layers: {fire: {method: flame-flow}}");
  if (layers->count > MAX_LAYERS)
    return REJECT_AT(error, layers->key_place, "more than the limit of %d layers", MAX_LAYERS);
  for (const Value *entry = layers->first; entry; entry = entry->next)
    if (!bind_layer(layers, entry, &scene->layers[scene->layer_count++], error)) return false;
  return true;
}

Scene *scene_load(const char *name, const char *const *overrides, int override_count,
                  Error *error) {
  Value *document = open_document(name, error);
  bool ok = document &&
            (document->kind == VALUE_MAP ||
             REJECT_AT(error, document->place, "%s; `brazier scenes campfire` prints an example",
                       value_is_blank(document) ? "the scene is empty"
                                                : "a scene is YAML keys and values"));
  for (int index = 0; ok && index < override_count; index++)
    ok = apply_override(document, overrides[index], error);
  Scene *scene = ok ? memory_zeroed(1, sizeof *scene, error) : NULL;
  ok = scene && bind_scene(document, scene, error);
  document_free(document);
  if (!ok) scene_free(scene);
  return ok ? scene : NULL;
}

void scene_free(Scene *scene) {
  for (int index = 0; scene && index < scene->layer_count; index++) {
    free(scene->layers[index].settings);
    free(scene->layers[index].style.image);
  }
  free(scene);
}
