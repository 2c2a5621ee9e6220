#include "studio/yaml_write.h"

#include <ctype.h>
#include <string.h>

static bool is_plain(const char *text) {
  if (!*text || strchr("#%", *text) || strcmp(text, "-") == 0 || strstr(text, "---")) return false;
  for (; *text; text++)
    if (!isalnum((unsigned char)*text) && !strchr("_./+-#%", *text)) return false;
  return true;
}

static void write_scalar(FILE *out, const char *text) {
  if (is_plain(text)) {
    fputs(text, out);
    return;
  }
  fputc('"', out);
  for (const unsigned char *at = (const unsigned char *)text; *at; at++)
    if (iscntrl(*at))
      fprintf(out, "\\x%02x", *at);
    else
      fprintf(out, strchr("\"\\", *at) ? "\\%c" : "%c", *at);
  fputc('"', out);
}

void yaml_write_flow(FILE *out, const Value *value) {
  if (value->kind == VALUE_TEXT) {
    write_scalar(out, value->text);
    return;
  }
  fputc(value->kind == VALUE_MAP ? '{' : '[', out);
  for (const Value *child = value->first; child; child = child->next) {
    if (value->kind == VALUE_MAP)
      yaml_write_entry(out, child->key, child, NULL, 0);
    else
      yaml_write_flow(out, child);
    if (child->next) fputs(", ", out);
  }
  fputc(value->kind == VALUE_MAP ? '}' : ']', out);
}

bool yaml_wants_lines(const Value *value) {
  for (const Value *child = value->kind == VALUE_MAP ? value->first : NULL; child;
       child = child->next)
    if (strcmp(child->key, "method") == 0 ||
        (child->kind == VALUE_MAP && strcmp(child->key, "keys") != 0))
      return true;
  return false;
}

void yaml_write_entry(FILE *out, const char *key, const Value *value, const char *newline,
                      int indent) {
  write_scalar(out, key);
  fputc(':', out);
  if (!newline || !yaml_wants_lines(value)) {
    fputc(' ', out);
    yaml_write_flow(out, value);
    return;
  }
  for (const Value *child = value->first; child; child = child->next) {
    fprintf(out, "%s%*s", newline, indent + 2, "");
    yaml_write_entry(out, child->key, child, newline, indent + 2);
  }
}

json_t *yaml_to_json(const Value *value) {
  if (value->kind == VALUE_TEXT) return json_string(value->text);
  json_t *json = value->kind == VALUE_MAP ? json_object() : json_array();
  for (const Value *child = value->first; child; child = child->next)
    if (value->kind == VALUE_MAP)
      json_object_set_new(json, child->key, yaml_to_json(child));
    else
      json_array_append_new(json, yaml_to_json(child));
  return json;
}
