#include "cli/manual_schema.h"

#include "base/text.h"
#include "scene/catalogue.h"
#include "sim/method.h"

// Tables whose keys share one map.
typedef struct {
  const Parameter *const *tables; // ends in NULL
  const KeyValue *changes;        // to their defaults
} Keys;

static void print_number(const Parameter *parameter, const char *type) {
  printf("{\"type\": \"%s\", \"minimum\": %.10g, \"maximum\": %.10g}", type, parameter->minimum,
         parameter->maximum);
}

static void print_list(const Parameter *parameter, const char *type, int count) {
  printf("{\"type\": \"array\", \"minItems\": %d, \"maxItems\": %d, \"items\": ", count, count);
  print_number(parameter, type);
  putchar('}');
}

static void print_choices(const char *names) {
  printf("{\"enum\": [%s\"", strcmp(names, "no|yes") == 0 ? "false, true, " : "");
  for (; *names; names++) printf(*names == '|' ? "\", \"" : "%c", *names);
  printf("\"]}");
}

// One or more schemas, between commas.
static void print_plain(const Parameter *parameter) {
  switch (parameter->type) {
  case PARAMETER_NUMBER:
  case PARAMETER_INTEGER:
    print_number(parameter, parameter->type == PARAMETER_NUMBER ? "number" : "integer");
    break;
  case PARAMETER_PAIR:
  case PARAMETER_VECTOR:
    print_list(parameter, "number", parameter->type == PARAMETER_PAIR ? 2 : 3);
    break;
  case PARAMETER_SIZE:
    print_list(parameter, "integer", 2);
    break;
  case PARAMETER_CHOICES:
    printf("{\"type\": \"array\", \"items\": ");
    print_choices(parameter->unit);
    printf("}, ");
    __attribute__((fallthrough));
  case PARAMETER_CHOICE:
    print_choices(parameter->unit);
    break;
  case PARAMETER_PATH:
  case PARAMETER_NAME:
    printf("{\"type\": \"string\"}");
    break;
  case PARAMETER_RAMP:
    printf("{\"type\": \"array\", \"minItems\": 1, \"maxItems\": %d, \"items\": ", MAX_RAMP_STOPS);
    print_list(parameter, "number", 4);
    putchar('}');
    break;
  case PARAMETER_BACKGROUND:
    printf("{\"const\": \"transparent\"}, ");
    print_list(parameter, "number", 3);
    break;
  }
}

static void print_parameter(const Parameter *parameter, const char *initial) {
  char text[1024] = "";
  const bool has_unit = *parameter->unit && parameter->minimum < parameter->maximum;
  text_append(text, sizeof text, "%s", parameter->help);
  if (has_unit) text_append(text, sizeof text, " Unit: %s.", parameter->unit);
  if (initial && *initial) text_append(text, sizeof text, " Default: %s.", initial);
  printf("{\"description\": ");
  text_print_quoted(stdout, text);
  printf(", \"anyOf\": [");
  print_plain(parameter);
  if (parameter->flags & AUTOMATIC) printf(", {\"const\": \"auto\"}");
  if (parameter->flags & KEYABLE) {
    printf(", {\"$ref\": \"#/$defs/keyframes\", \"properties\": {\"keys\": "
           "{\"additionalProperties\": ");
    print_plain(parameter);
    printf("}}}");
  }
  printf("]}");
}

static const Parameter *first_under(Keys keys, const char *prefix, size_t length) {
  for (const Parameter *const *table = keys.tables; *table; table++)
    for (const Parameter *parameter = *table; parameter->key; parameter++)
      if (strncmp(parameter->key, prefix, length) == 0) return parameter;
  return NULL;
}

// The keys that start with the first `length` letters of `prefix`, as properties. Leaves the
// braces of those and of their object open.
static void open_group(Keys keys, const char *prefix, size_t length) {
  const char *comma = "";
  printf("{\"type\": [\"object\", \"null\"], \"additionalProperties\": false, \"properties\": {");
  for (const Parameter *const *table = keys.tables; *table; table++)
    for (const Parameter *parameter = *table; parameter->key; parameter++) {
      if (strncmp(parameter->key, prefix, length) != 0) continue;
      const char *word = parameter->key + length;
      const size_t size = strcspn(word, ".");
      if (first_under(keys, parameter->key, length + size + 1) != parameter) continue;
      printf("%s\n\"%.*s\": ", comma, (int)size, word);
      comma = ",";
      if (word[size]) {
        open_group(keys, parameter->key, length + size + 1);
        printf("}}");
      } else {
        print_parameter(parameter, parameter_default(parameter, keys.changes));
      }
    }
}

static void close_item(const Parameter *table) {
  const char *comma = "";
  printf("}, \"required\": [");
  for (; table->key; table++)
    if (!table->initial) printf("%s\"%s\"", comma, table->key), comma = ", ";
  printf("]}");
}

static void print_layer(const Parameter *shared) {
  printf("{\"type\": \"object\", \"required\": [\"method\"], \"properties\": {\"method\": "
         "{\"enum\": [");
  for (const Method *const *method = METHODS; *method; method++)
    printf("\"%s\"%s", (*method)->name, method[1] ? ", " : "]}}, \"allOf\": [");
  for (const Method *const *method = METHODS; *method; method++) {
    printf("\n{\"if\": {\"properties\": {\"method\": {\"const\": \"%s\"}}}, \"then\": ",
           (*method)->name);
    open_group((Keys){(const Parameter *[]){shared, (*method)->parameters, NULL},
                      (*method)->layer_defaults},
               "", 0);
    printf(",\n\"method\": true");
    close_item((*method)->parameters);
    printf("}%s", method[1] ? "," : "]}");
  }
}

void print_schema(void) {
  printf("{\"$schema\": \"https://json-schema.org/draft/2020-12/schema\", \"title\": \"A Brazier "
         "scene\",\n"
         "\"$defs\": {\"keyframes\": {\"type\": \"object\", \"required\": [\"keys\"], "
         "\"additionalProperties\": false, "
         "\"properties\": {\"ease\": {\"enum\": [\"smooth\", \"linear\", \"step\"]}, "
         "\"keys\": {\"type\": \"object\", \"minProperties\": 1}}}},\n\"allOf\": [");
  open_group((Keys){SCENE_TABLES, NULL}, "", 0);
  for (const Collection *collection = COLLECTIONS; collection->key; collection++) {
    printf(",\n\"%s\": {\"type\": [\"object\", \"null\"], \"maxProperties\": %d, "
           "\"additionalProperties\": ",
           collection->key, collection->most);
    if (collection->offset == offsetof(Scene, layers)) {
      print_layer(collection->table);
    } else {
      open_group((Keys){(const Parameter *[]){collection->table, NULL}, NULL}, "", 0);
      close_item(collection->table);
    }
    putchar('}');
  }
  puts("}}]}");
}
