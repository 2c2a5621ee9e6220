#include "studio/schema.h"

#include "formats/format.h"
#include "scene/builtin.h"
#include "scene/catalogue.h"
#include "sim/method.h"
#include "studio/folder.h"
#include "studio/scene_text.h"
#include "studio/yaml_write.h"

#include <dirent.h>
#include <stdlib.h>

static json_t *default_to_json(const char *text) {
  if (!text) return json_null();
  Value *value = document_parse("default", false, text, strlen(text), &(Error){0});
  json_t *json = value ? yaml_to_json(value) : NULL;
  document_free(value);
  return json;
}

// With no default case, so that the compiler asks for a new type's name.
static const char *type_name(ParameterType type) {
  switch (type) {
  case PARAMETER_NUMBER:
    return "number";
  case PARAMETER_INTEGER:
    return "integer";
  case PARAMETER_PAIR:
    return "pair";
  case PARAMETER_VECTOR:
    return "vector";
  case PARAMETER_SIZE:
    return "size";
  case PARAMETER_CHOICE:
    return "choice";
  case PARAMETER_CHOICES:
    return "choices";
  case PARAMETER_PATH:
    return "path";
  case PARAMETER_NAME:
    return "name";
  case PARAMETER_RAMP:
    return "ramp";
  case PARAMETER_BACKGROUND:
    return "background";
  }
  return "";
}

static json_t *append_rows(json_t *rows, const Parameter *table) {
  for (; table->key; table++)
    json_array_append_new(
        rows, json_pack("{s:s,s:s,s:o,s:f,s:f,s:s,s:s,s:b,s:b,s:b}", "key", table->key, "type",
                        type_name(table->type), "initial", default_to_json(table->initial),
                        "minimum", table->minimum, "maximum", table->maximum, "unit", table->unit,
                        "help", table->help, "simulated", table->flags & SIMULATED, "automatic",
                        table->flags & AUTOMATIC, "keyable", table->flags & KEYABLE));
  return rows;
}

static json_t *method_to_json(const Method *method) {
  json_t *defaults = json_object();
  for (const KeyValue *change = method->layer_defaults; change->key; change++)
    json_object_set_new(defaults, change->key, default_to_json(change->value));
  return json_pack("{s:s,s:o,s:o}", "help", method->help, "rows",
                   append_rows(json_array(), method->parameters), "defaults", defaults);
}

json_t *schema_to_json(void) {
  json_t *rows = json_array(), *collections = json_object(), *methods = json_object(),
         *formats = json_array();
  for (const Parameter *const *table = SCENE_TABLES; *table; table++) append_rows(rows, *table);
  for (const Collection *collection = COLLECTIONS; collection->key; collection++)
    json_object_set_new(collections, collection->key,
                        json_pack("{s:s,s:o}", "item", collection->item, "rows",
                                  append_rows(json_array(), collection->table)));
  for (const Method *const *method = METHODS; *method; method++)
    json_object_set_new(methods, (*method)->name, method_to_json(*method));
  for (const Format *const *format = FORMATS; *format; format++)
    if ((*format)->write || (*format)->open_video)
      json_array_append_new(formats, json_pack("{s:s,s:s,s:b}", "name", (*format)->name,
                                               "extension", (*format)->extensions[0], "video",
                                               (*format)->open_video != NULL));
  return json_pack("{s:o,s:o,s:o,s:o}", "rows", rows, "collections", collections, "methods",
                   methods, "formats", formats);
}

static int is_scene_file(const struct dirent *entry) {
  return *entry->d_name != '.' && is_scene_name(entry->d_name);
}

json_t *gallery_to_json(const char *folder) {
  json_t *builtins = json_array(), *files = json_array();
  for (const BuiltinScene *scene = BUILTIN_SCENES; scene->name; scene++) {
    const char *about = scene->text + strspn(scene->text, "# ");
    json_array_append_new(builtins, json_pack("{s:s,s:s%}", "name", scene->name, "about", about,
                                              strcspn(about, "\n")));
  }
  struct dirent **entries = NULL;
  const int count = scandir(folder, &entries, is_scene_file, alphasort);
  for (int index = 0; index < count; index++) {
    json_array_append_new(files, json_string(entries[index]->d_name));
    free(entries[index]);
  }
  free(entries);
  return json_pack("{s:o,s:o}", "builtins", builtins, "files", files);
}
