#include "scene/document.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

void error_at(Error *error, Place place, const char *format, ...) {
  char what[768];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(what, sizeof what, format, arguments);
  va_end(arguments);
  if (place.line)
    error_set(error, STATUS_BAD_INPUT, "%s:%d:%d: %s", place.source, place.line, place.column,
              what);
  else
    error_set(error, STATUS_BAD_INPUT, "%.200s: %s", place.source, what);
}

typedef struct {
  yaml_parser_t parser;
  yaml_event_t event;
  const char *source;
  bool in_file;
  const unsigned char *bytes;
  size_t size;
  Error *error;
} Reader;

static Place place_of(const Reader *reader, yaml_mark_t mark) {
  return (Place){reader->source, reader->in_file ? (int)mark.line + 1 : 0, (int)mark.column + 1,
                 mark.index};
}

// What pasting and editors leave behind, and libyaml's message does not name.
static const char *likely_cause(const Reader *reader) {
  const unsigned char *at = reader->parser.buffer.pointer;
  if (at && *at == '\t') return "; indent with spaces, not tabs";
  if (at && *at == '`') return "; remove the ``` lines, which are Markdown";
  return memmem(reader->bytes, reader->size, "\xc2\xa0", 2)
             ? "; the text holds a no-break space, which YAML does not take for a space"
             : "";
}

static bool next_event(Reader *reader) {
  yaml_event_delete(&reader->event);
  const yaml_parser_t *parser = &reader->parser;
  if (yaml_parser_parse(&reader->parser, &reader->event)) return true;
  if (parser->error == YAML_READER_ERROR) { // has only a byte offset
    yaml_mark_t mark = {0};
    for (size_t at = 0; at < parser->problem_offset; at++) {
      mark.line += reader->bytes[at] == '\n';
      mark.column = reader->bytes[at] == '\n' ? 0 : mark.column + 1;
    }
    return REJECT_AT(reader->error, place_of(reader, mark),
                     "%s; a scene is text in UTF-8, or UTF-16 with a byte-order mark",
                     parser->problem);
  }
  if (parser->error == YAML_MEMORY_ERROR) return FAIL(reader->error, "out of memory");

  return REJECT_AT(reader->error, place_of(reader, parser->problem_mark), "%s%s%s%s",
                   parser->problem, parser->context ? " " : "",
                   parser->context ? parser->context : "", likely_cause(reader));
}

static char *copy_text(const char *text, size_t length, Error *error) {
  char *copy = memory_zeroed(length + 1, 1, error);
  return copy ? memcpy(copy, text, length) : NULL;
}

static Value *find_key(const Value *map, const char *key, size_t length) {
  Value *entry = map->kind == VALUE_MAP ? map->first : NULL;
  while (entry && (strncmp(entry->key, key, length) != 0 || entry->key[length]))
    entry = entry->next;
  return entry;
}

static void append(Value *parent, Value *child) {
  Value **link = &parent->first;
  while (*link) link = &(*link)->next;
  *link = child;
  parent->count++;
}

static bool read_value(Reader *reader, Value *value, int depth);

static bool read_key(Reader *reader, const Value *map, Value *entry) {
  const yaml_event_t *event = &reader->event;
  entry->key_place = place_of(reader, event->start_mark);
  if (event->type != YAML_SCALAR_EVENT)
    return REJECT_AT(reader->error, entry->key_place, "a key must be a plain word");
  entry->key =
      copy_text((char *)event->data.scalar.value, event->data.scalar.length, reader->error);
  if (!entry->key) return false;
  const Value *first = find_key(map, entry->key, strlen(entry->key));
  if (first != entry)
    return REJECT_AT(reader->error, entry->key_place,
                     "'%s' is repeated; it is first given on line %d", entry->key,
                     first->key_place.line ? first->key_place.line : 1);
  return next_event(reader);
}

static bool read_children(Reader *reader, Value *parent, int depth) {
  if (depth == MAX_NESTING)
    return REJECT_AT(reader->error, parent->place, "nested deeper than the limit of %d levels",
                     MAX_NESTING);
  while (next_event(reader)) {
    if (reader->event.type == YAML_SEQUENCE_END_EVENT ||
        reader->event.type == YAML_MAPPING_END_EVENT) {
      parent->end_index = reader->event.end_mark.index;
      return true;
    }
    if (parent->count == MAX_ENTRIES)
      return REJECT_AT(reader->error, parent->place, "more than the limit of %d entries",
                       MAX_ENTRIES);
    Value *child = memory_zeroed(1, sizeof *child, reader->error);
    if (!child) return false;
    append(parent, child);
    if (parent->kind == VALUE_MAP && !read_key(reader, parent, child)) return false;
    if (!read_value(reader, child, depth + 1)) return false;
  }
  return false;
}

static bool read_value(Reader *reader, Value *value, int depth) {
  const yaml_event_t *event = &reader->event;
  value->place = place_of(reader, event->start_mark);
  if (event->type == YAML_ALIAS_EVENT)
    return REJECT_AT(reader->error, value->place,
                     "aliases (*name) are not supported; write the value out");
  if (event->type == YAML_SCALAR_EVENT) {
    value->text =
        copy_text((char *)event->data.scalar.value, event->data.scalar.length, reader->error);
    value->end_index = event->end_mark.index;
    return value->text != NULL;
  }
  value->kind = event->type == YAML_MAPPING_START_EVENT ? VALUE_MAP : VALUE_LIST;
  value->bracketed = value->kind == VALUE_MAP
                         ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                         : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
  return read_children(reader, value, depth);
}

// Empty documents, such as a stray --- leaves, are passed over.
static bool read_stream(Reader *reader, Value *root) {
  bool found = false;
  while (next_event(reader) && reader->event.type != YAML_STREAM_END_EVENT) {
    if (reader->event.type != YAML_DOCUMENT_START_EVENT) continue;
    if (!next_event(reader)) return false;
    if (reader->event.type == YAML_SCALAR_EVENT && reader->event.data.scalar.length == 0) continue;
    if (found)
      return REJECT_AT(reader->error, place_of(reader, reader->event.start_mark),
                       "a second YAML document; a file holds one scene");
    if (!read_value(reader, root, 0)) return false;
    found = true;
  }
  if (!found) root->text = copy_text("", 0, reader->error);
  return !reader->error->status;
}

Value *document_parse(const char *source, bool in_file, const void *bytes, size_t size,
                      Error *error) {
  Reader reader = {
      .source = source, .in_file = in_file, .bytes = bytes, .size = size, .error = error};
  const Place start = place_of(&reader, (yaml_mark_t){0});
  if (size > MAX_SCENE_BYTES) {
    error_at(error, start, "larger than the limit of %d bytes for a scene", MAX_SCENE_BYTES);
    return NULL;
  }
  Value *root = memory_zeroed(1, sizeof *root, error);
  bool ok = root && (yaml_parser_initialize(&reader.parser) || FAIL(error, "out of memory"));
  if (ok) {
    root->place = root->key_place = start;
    yaml_parser_set_input_string(&reader.parser, bytes, size);
    ok = read_stream(&reader, root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
  }
  if (!ok) document_free(root);
  return ok ? root : NULL;
}

void document_free(Value *value) {
  for (Value *next; value; value = next) {
    next = value->next;
    document_free(value->first);
    free(value->key);
    free(value->text);
    free(value);
  }
}

bool value_is_blank(const Value *value) { return value->kind == VALUE_TEXT && !*value->text; }

Value *document_find(const Value *map, const char *path) {
  const size_t length = strcspn(path, ".");
  Value *entry = find_key(map, path, length);
  return entry && path[length] ? document_find(entry, path + length + 1) : entry;
}

// Gives `target` the contents of `value`, and `value` the old contents.
static void swap_contents(Value *target, Value *value) {
  const Value old = *target;
  *target = (Value){value->kind,  old.key,      value->text, old.key_place,    value->place,
                    value->count, value->first, old.next,    value->end_index, value->bracketed};
  value->text = old.text;
  value->first = old.first;
}

static bool merge(Value *map, const char *path, Value *value, Error *error) {
  if (map->kind != VALUE_MAP) {
    document_free(map->first);
    map->kind = VALUE_MAP, map->first = NULL, map->count = 0;
  }
  const size_t length = strcspn(path, ".");
  Value *entry = find_key(map, path, length);
  if (!entry) {
    entry = memory_zeroed(1, sizeof *entry, error);
    if (!entry) return false;
    *entry = (Value){.kind = VALUE_MAP,
                     .key = copy_text(path, length, error),
                     .key_place = value->place,
                     .place = value->place};
    append(map, entry);
    if (!entry->key) return false;
  }
  if (path[length]) return merge(entry, path + length + 1, value, error);
  if (value->kind != VALUE_MAP || entry->kind != VALUE_MAP || find_key(value, "keys", 4)) {
    swap_contents(entry, value);
    return true;
  }
  for (Value *child = value->first; child; child = child->next)
    if (!merge(entry, child->key, child, error)) return false;
  return true;
}

bool document_set(Value *map, const char *path, Value *value, Error *error) {
  const bool ok = (strlen(path) < 256 || REJECT_AT(error, value->place, "the key is too long")) &&
                  merge(map, path, value, error);
  document_free(value);
  return ok;
}
