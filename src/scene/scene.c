#include "scene/scene.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/binding.h"
#include "scene/catalogue.h"
#include "scene/parameters.h"
#include "sim/method.h"
#include "sim/methods/import.h"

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

const char PARTICLE_FILE_SCENE[] = "camera: {eye: auto, look_at: auto}\n"
                                   "layers:\n  main:\n    method: import\n    file: ''\n"
                                   "    shade: {model: auto, extinction: auto, ramp: auto}\n";

static Value *particle_file_document(const char *path, Error *error) {
  Value *document = parse_text(path, false, PARTICLE_FILE_SCENE, error);
  if (!document) return NULL;
  Value *file = document_find(document, "layers.main.file");
  free(file->text);
  file->text = strdup(path);
  if (file->text || FAIL(error, "out of memory")) return document;
  document_free(document);
  return NULL;
}

static Value *open_document(const char *name, Error *error) {
  if (particle_file_kind(name) >= 0) return particle_file_document(name, error);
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

static bool check_required(const Parameter *table, const char *item, const Value *entry,
                           Error *error) {
  for (; table->key; table++)
    if (!table->initial && !document_find(entry, table->key))
      return REJECT_AT(error, entry->key_place, "the %s '%s' needs a '%s'%s%s", item, entry->key,
                       table->key, table->type == PARAMETER_CHOICE ? ": one of " : "",
                       table->type == PARAMETER_CHOICE ? table->unit : "");
  return true;
}

static bool bind_layer(const Value *layers, const Value *entry, Scene *scene, Layer *layer,
                       Error *error) {
  const Method *method = layer->method = find_method(layers, entry, error);
  if (!method) return false;
  layer->settings = memory_zeroed(1, method->settings_size, error);
  const Section sections[] = {{LAYER_PARAMETERS, layer, &scene->tracks},
                              {method->parameters, layer->settings, &scene->tracks},
                              {0}};
  if (!layer->settings || !bind_defaults(sections, method->layer_defaults, error) ||
      !bind_map(sections, entry, "method", error) ||
      !check_required(method->parameters, "layer", entry, error))
    return false;
  for (const Parameter *parameter = method->parameters; parameter->key; parameter++) {
    const char *name = (const char *)layer->settings + parameter->offset;
    if (parameter->type == PARAMETER_NAME && *name && !scene_object(scene, name))
      return REJECT_AT(error, document_find(entry, parameter->key)->place,
                       "the scene has no object '%s'", name);
  }
  const Shade *shade = &layer->shade;
  return !layer_is_simulated(layer) || (shade->model != AUTO && shade->ramp.count != AUTO) ||
         REJECT_AT(error, document_find(entry, "shade")->key_place,
                   "`auto` shading is for imported particles only");
}

static bool bind_item(const Collection *collection, const Value *entry, Scene *scene, void *item,
                      Error *error) {
  const Section sections[] = {{collection->table, item, &scene->tracks}, {0}};
  if (!bind_defaults(sections, NULL, error) || !bind_map(sections, entry, "", error) ||
      !check_required(collection->table, collection->item, entry, error))
    return false;
  const Object *object = collection->table == OBJECT_PARAMETERS ? item : NULL;
  return !object || (object->shape == OBJECT_MESH) == (*object->file != 0) ||
         REJECT_AT(error, entry->key_place,
                   "the object '%s' needs both `shape: mesh` and a `file`, or neither", entry->key);
}

static bool bind_collection(const Value *document, const Collection *collection, Scene *scene,
                            Error *error) {
  const Value *items = document_find(document, collection->key);
  const bool layers = collection->table == LAYER_PARAMETERS;
  if (!items || value_is_blank(items)) return true;
  if (items->kind != VALUE_MAP)
    return REJECT_AT(error, items->place, "%s go by name, as in %s: {NAME: {%s: ...}}",
                     collection->key, collection->key, layers ? "method" : collection->table->key);
  if (items->count > collection->most)
    return REJECT_AT(error, items->key_place, "more than the limit of %d %s", collection->most,
                     collection->key);
  int *count = (int *)((char *)scene + collection->count_offset);
  for (const Value *entry = items->first; entry; entry = entry->next) {
    void *item = collection_item(scene, collection, (*count)++);
    if (snprintf(item, NAME_CAPACITY, "%s", entry->key) >= NAME_CAPACITY)
      return REJECT_AT(error, entry->key_place, "a %s's name has at most %d bytes",
                       collection->item, NAME_CAPACITY - 1);
    if (entry->kind == VALUE_LIST && !layers)
      return REJECT_AT(error, entry->place, "the %s '%s' holds keys, not a list", collection->item,
                       entry->key);
    if (!(layers ? bind_layer(items, entry, scene, item, error)
                 : bind_item(collection, entry, scene, item, error)))
      return false;
  }
  return true;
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
  const Section sections[] = {
      {SCENE_PARAMETERS, scene, &scene->tracks}, {OUTPUT_PARAMETERS, scene, &scene->tracks}, {0}};
  if (!bind_defaults(sections, NULL, error) ||
      !bind_map(sections, document, "layers|objects|lights", error) ||
      !check_scene(document, scene, error))
    return false;
  // Backward, as layers name objects.
  for (int index = COLLECTION_COUNT - 1; index >= 0; index--)
    if (!bind_collection(document, &COLLECTIONS[index], scene, error)) return false;
  const Value *entry = scene->layer_count ? document_find(document, "layers")->first : NULL;
  for (const Layer *layer = scene->layers; entry; entry = entry->next, layer++) {
    const char *fault = layer->method->check ? layer->method->check(scene, layer->settings) : NULL;
    if (fault) return REJECT_AT(error, entry->key_place, "%s", fault);
  }
  return true;
}

// Takes over the document, which is NULL after a failure.
static Scene *scene_from(Value *document, const char *const *overrides, int override_count,
                         Error *error) {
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

Scene *scene_load(const char *name, const char *const *overrides, int override_count,
                  Error *error) {
  return scene_from(open_document(name, error), overrides, override_count, error);
}

Scene *scene_parse(const char *source, const char *text, size_t size, const char *const *overrides,
                   int override_count, Error *error) {
  return scene_from(document_parse(source, true, text, size, error), overrides, override_count,
                    error);
}
