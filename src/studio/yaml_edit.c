#include "studio/yaml_edit.h"

#include "studio/yaml_write.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100 };

// The old text is copied to `out` from left to right, with changes on the way.
typedef struct {
  const char *text, *done, *newline;
  const Value *root;
  FILE *out;
} Splice;

static Value *parse(const char *text, Error *error) {
  return document_parse("scene", true, text, strlen(text), error);
}

// libyaml counts characters, and not the byte-order mark.
static const char *at_index(const Splice *splice, size_t index) {
  const char *at = splice->text + (strncmp(splice->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
  for (; index && *at; index--) do
      at++;
    while ((*at & 0xc0) == 0x80);
  return at;
}

static bool on_own_lines(const Value *value) { return value->first && !value->bracketed; }

static const Value *last_child(const Value *value) {
  const Value *last = value->first;
  while (last->next) last = last->next;
  return last;
}

static const char *end_of(const Splice *splice, const Value *value) {
  while (on_own_lines(value)) value = last_child(value);
  const char *end = at_index(splice, value->end_index);
  while (end > splice->text && isspace((unsigned char)end[-1])) end--;
  return end;
}

static const char *line_start(const Splice *splice, const char *at) {
  const char *first = at_index(splice, 0);
  while (at > first && !strchr("\r\n", at[-1])) at--;
  return at;
}

static const char *line_end(const char *at) { return at + strcspn(at, "\r\n"); }

static const char *next_line(const char *at) {
  at = line_end(at);
  return at + (at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0');
}

static void copy_until(Splice *splice, const char *until) {
  fwrite(splice->done, 1, (size_t)(until - splice->done), splice->out);
  splice->done = until;
}

static bool within_scalar(const Splice *splice, const Value *value, const char *at) {
  if (value->kind == VALUE_TEXT)
    return at >= at_index(splice, value->place.index) && at < at_index(splice, value->end_index);
  for (const Value *child = value->first; child; child = child->next)
    if (within_scalar(splice, child, at)) return true;
  return false;
}

// Before `from` to `until` goes, writes each of its lines that has a comment above it, as a
// comment.
static void rescue_comments(Splice *splice, const Value *entry, const char *from,
                            const char *until) {
  copy_until(splice, line_start(splice, from));
  for (const char *at = from; at < until; at++) {
    if (*at != '#' || (at > from && !isspace((unsigned char)at[-1])) ||
        within_scalar(splice, entry, at))
      continue;
    const char *line = line_start(splice, at), *words = line + strspn(line, " \t");
    at = line_end(at);
    fprintf(splice->out, "%.*s%s%.*s%s", (int)(words - line), line, *words == '#' ? "" : "# ",
            (int)(at - words), words, splice->newline);
  }
  copy_until(splice, from);
  splice->done = until;
}

// Equal in every way, or with `shape_only` in all but the scalars' text.
static bool alike(const Value *one, const Value *other, bool shape_only) {
  if (!one || !other) return one == other;
  if (one->kind != other->kind || one->count != other->count) return false;
  if (one->kind == VALUE_TEXT)
    return shape_only ? !value_is_blank(one) : strcmp(one->text, other->text) == 0;
  const Value *second = other->first;
  for (const Value *first = one->first; first; first = first->next, second = second->next)
    if ((one->kind == VALUE_MAP && strcmp(first->key, second->key) != 0) ||
        !alike(first, second, shape_only))
      return false;
  return true;
}

static void replace_scalars(Splice *splice, const Value *old, const Value *value) {
  if (old->kind == VALUE_TEXT && value->text && strcmp(old->text, value->text) != 0) {
    copy_until(splice, at_index(splice, old->place.index));
    yaml_write_flow(splice->out, value);
    splice->done = end_of(splice, old);
  }
  const Value *child = value->first;
  for (old = old->first; old && child; old = old->next, child = child->next)
    replace_scalars(splice, old, child);
}

static void replace_entry(Splice *splice, const Value *map, const Value *entry,
                          const Value *value) {
  if (alike(entry, value, true)) {
    replace_scalars(splice, entry, value);
    return;
  }
  rescue_comments(splice, entry, at_index(splice, entry->key_place.index), end_of(splice, entry));
  yaml_write_entry(splice->out, entry->key, value, map->bracketed ? NULL : splice->newline,
                   entry->key_place.column - 1);
}

static void remove_entry(Splice *splice, const Value *map, const Value *entry) {
  const char *from = at_index(splice, entry->key_place.index), *until = end_of(splice, entry);
  if (!map->bracketed) {
    from = line_start(splice, from);
    until = next_line(until);
  } else if (entry->next) {
    until = at_index(splice, entry->next->key_place.index);
  } else {
    for (const Value *before = map->first; before != entry; before = before->next)
      from = end_of(splice, before);
  }
  rescue_comments(splice, entry, from, until);
  if (map->count == 1 && !map->bracketed) fprintf(splice->out, "{}%s", splice->newline);
}

static void add_in_brackets(Splice *splice, const Value *map, const Value *entry) {
  const char *at =
      map->first ? end_of(splice, last_child(map)) : at_index(splice, map->end_index) - 1;
  copy_until(splice, at);
  if (map->first && at - line_start(splice, at) > LINE_WIDTH - 30)
    fprintf(splice->out, ",%s%*s", splice->newline, map->first->key_place.column - 1, "");
  else if (map->first)
    fputs(", ", splice->out);
  yaml_write_entry(splice->out, entry->key, entry, NULL, 0);
}

// A key of one line goes with the others, above the layers.
static void add_on_own_line(Splice *splice, const Value *map, const Value *entry) {
  const Value *before = map->first;
  while (before->next &&
         (yaml_wants_lines(entry) || on_own_lines(before) || !on_own_lines(before->next)))
    before = before->next;
  const int indent = map->first->key_place.column - 1;
  copy_until(splice, line_end(end_of(splice, before)));
  fprintf(splice->out, "%s%*s", splice->newline, indent, "");
  yaml_write_entry(splice->out, entry->key, entry, splice->newline, indent);
}

static const Value *child_named(const Value *map, const char *key) {
  const Value *child = map && map->kind == VALUE_MAP ? map->first : NULL;
  while (child && strcmp(child->key, key) != 0) child = child->next;
  return child;
}

static void change(Splice *splice, KeyPath path, const Value *value) {
  const Value *found[MAX_NESTING + 1] = {splice->root};
  int depth = 0;
  while (depth < path.depth && (found[depth + 1] = child_named(found[depth], path.keys[depth])))
    depth++;
  if (!value) {
    if (depth < path.depth || !depth || !found[depth - 1]) return;
    if (depth > 1 && found[depth - 1]->count == 1)
      replace_entry(splice, found[depth - 2], found[depth - 1], &(Value){.kind = VALUE_MAP});
    else
      remove_entry(splice, found[depth - 1], found[depth]);
    return;
  }
  // The value, inside a map for each key that the text lacks.
  Value wanted[MAX_NESTING + 1];
  wanted[path.depth] = *value;
  wanted[path.depth].next = NULL;
  for (int level = path.depth; level > 0; level--) {
    wanted[level].key = (char *)path.keys[level - 1];
    wanted[level - 1] = (Value){.kind = VALUE_MAP, .count = 1, .first = &wanted[level]};
  }
  const Value *deepest = found[depth];
  if (depth > 0 && (depth == path.depth || deepest->kind != VALUE_MAP || !deepest->first))
    replace_entry(splice, found[depth - 1], deepest, &wanted[depth]);
  else if (deepest->bracketed)
    add_in_brackets(splice, deepest, &wanted[depth + 1]);
  else
    add_on_own_line(splice, deepest, &wanted[depth + 1]);
}

// A comment that stood apart at the end of the changed line keeps its column.
static void copy_rest(Splice *splice, char *const *written) {
  const char *comment = memchr(splice->done, '#', (size_t)(line_end(splice->done) - splice->done));
  const char *gap = comment;
  while (gap && gap > splice->done && gap[-1] == ' ') gap--;
  if (comment && comment - gap > 2 && gap > line_start(splice, gap) &&
      !within_scalar(splice, splice->root, comment)) {
    copy_until(splice, gap);
    fflush(splice->out);
    const char *line = strrchr(*written, splice->newline[strlen(splice->newline) - 1]);
    const long width =
        comment - line_start(splice, comment) - (long)strlen(line ? line + 1 : *written);
    fprintf(splice->out, "%*s", width > 2 ? (int)width : 2, "");
    splice->done = comment;
  }
  fputs(splice->done, splice->out);
}

bool yaml_set(char **text, KeyPath path, const Value *value, Error *error) {
  Value *root = parse(*text, error);
  char *edited = NULL;
  size_t size;
  Splice splice = {*text, *text, "\n", root, NULL};
  if (*line_end(*text) == '\r') splice.newline = line_end(*text)[1] == '\n' ? "\r\n" : "\r";
  if (root && (root->kind == VALUE_MAP || REJECT(error, "a scene is YAML keys and values")))
    splice.out = open_memstream(&edited, &size);
  if (splice.out) {
    change(&splice, path, value);
    copy_rest(&splice, &edited);
  }
  const bool ok = (splice.out && fclose(splice.out) == 0) || FAIL(error, "out of memory");
  document_free(root);
  free(ok ? *text : edited);
  if (ok) *text = edited;
  return ok;
}

static KeyPath deeper(KeyPath path, const char *key) {
  path.keys[path.depth++] = key;
  return path;
}

// Keyframes are one value, though they are written as a map.
static bool is_group(const Value *value) {
  return value && value->kind == VALUE_MAP && !child_named(value, "keys");
}

bool yaml_overlay(char **text, KeyPath path, const Value *changes, Error *error) {
  if (!is_group(changes) || !changes->first || path.depth == MAX_NESTING)
    return yaml_set(text, path, changes, error);
  for (const Value *child = changes->first; child; child = child->next)
    if (!yaml_overlay(text, deeper(path, child->key), child, error)) return false;
  return true;
}

typedef struct {
  char **text;
  int *clashes;
  Error *error;
} Merge;

static void merge_entry(const Merge *merge, KeyPath path, const Value *base, const Value *changed,
                        const Value *kept) {
  if (merge->error->status || alike(base, changed, false) || alike(changed, kept, false)) return;
  if (!is_group(changed) || !is_group(kept)) {
    if (alike(base, kept, false))
      yaml_set(merge->text, path, changed, merge->error);
    else
      ++*merge->clashes;
    return;
  }
  for (const Value *child = changed->first; child; child = child->next)
    merge_entry(merge, deeper(path, child->key), child_named(base, child->key), child,
                child_named(kept, child->key));
  for (const Value *child = is_group(base) ? base->first : NULL; child; child = child->next)
    if (!child_named(changed, child->key))
      merge_entry(merge, deeper(path, child->key), child, NULL, child_named(kept, child->key));
}

bool yaml_merge(char **text, const char *base, const char *changed, int *clashes, Error *error) {
  Value *trees[] = {parse(base, error), parse(changed, error), parse(*text, error)};
  *clashes = 0;
  merge_entry(&(Merge){text, clashes, error}, (KeyPath){0}, trees[0], trees[1], trees[2]);
  for (int index = 0; index < 3; index++) document_free(trees[index]);
  return !error->status;
}
