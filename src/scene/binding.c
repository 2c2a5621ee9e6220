#include "scene/binding.h"

#include "base/text.h"
#include "scene/keyframes.h"
#include "scene/values.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { KEY_CAPACITY = 256 };

bool bind_defaults(const Section *sections, const KeyValue *changes, Error *error) {
  for (; sections->table; sections++)
    for (const Parameter *parameter = sections->table; parameter->key; parameter++) {
      const char *text = parameter_default(parameter, changes);
      if (!text || !*text) continue;
      Value *value = document_parse(parameter->key, false, text, strlen(text), error);
      const bool ok = value && parameter_store(parameter, value, sections->settings, error);
      document_free(value);
      if (!ok) return false;
    }
  return true;
}

static bool reject_unknown(const Section *sections, const char *prefix, const Value *entry,
                           const char *handled, Error *error) {
  if (isdigit((unsigned char)*entry->key) && value_is_blank(entry))
    return REJECT_AT(error, entry->key_place,
                     "a stray '%s' follows a comma; write decimals with a point, as in 2.5",
                     entry->key);
  Suggestion near = {.typed = entry->key};
  const char *elsewhere = NULL;
  for (const char *rest = handled; !*prefix && *rest; rest += *rest == '|') {
    char word[KEY_CAPACITY];
    rest += snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, "|"), rest);
    suggestion_offer(&near, word);
  }
  for (; sections->table; sections++)
    for (const Parameter *parameter = sections->table; parameter->key; parameter++) {
      const char *last_dot = strrchr(parameter->key, '.');
      if (strcmp(last_dot ? last_dot + 1 : parameter->key, entry->key) == 0)
        elsewhere = parameter->key;
      if (strncmp(parameter->key, prefix, strlen(prefix)) != 0) continue;
      char word[KEY_CAPACITY];
      const char *rest = parameter->key + strlen(prefix);
      snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, "."), rest);
      suggestion_offer(&near, word);
    }
  if (elsewhere || *near.best)
    return REJECT_AT(error, entry->key_place, "unknown key '%s%s'; did you mean '%s'?", prefix,
                     entry->key, elsewhere ? elsewhere : near.best);
  if (strchr(entry->key, ':'))
    return REJECT_AT(error, entry->key_place, "unknown key '%s%s'; a colon needs a space after it",
                     prefix, entry->key);
  if (strchr(entry->key, '.'))
    return REJECT_AT(error, entry->key_place,
                     "unknown key '%s%s'; in a file, nest keys, as in camera: {fov: 25}", prefix,
                     entry->key);
  return REJECT_AT(error, entry->key_place, "unknown key '%s%s'; `brazier keys` lists them all",
                   prefix, entry->key);
}

static bool is_handled(const char *key, const char *handled) {
  return *handled && text_choice(handled, key) >= 0 && strstr(handled, key); // the case must match
}

static bool bind_group(const Section *sections, const char *prefix, const Value *map,
                       const char *handled, Error *error);

static bool bind_entry(const Section *sections, const char *prefix, const Value *entry,
                       const char *handled, Error *error) {
  char key[KEY_CAPACITY];
  const size_t length = (size_t)snprintf(key, sizeof key, "%.100s%.100s.", prefix, entry->key) - 1;
  for (const Section *section = sections; section->table && !strchr(entry->key, '.'); section++)
    for (const Parameter *parameter = section->table; parameter->key; parameter++) {
      if (strncmp(parameter->key, key, length) != 0) continue;
      if (!parameter->key[length])
        return entry->kind == VALUE_MAP
                   ? keyframes_store(parameter, entry, section->settings, section->tracks, error)
                   : parameter_store(parameter, entry, section->settings, error);
      if (parameter->key[length] != '.') continue;
      if (entry->kind == VALUE_MAP || value_is_blank(entry))
        return bind_group(sections, key, entry, handled, error);
      return REJECT_AT(error, entry->place, "'%s' holds keys such as '%s:', not a value",
                       entry->key, parameter->key + length + 1);
    }
  return reject_unknown(sections, prefix, entry, handled, error);
}

static bool bind_group(const Section *sections, const char *prefix, const Value *map,
                       const char *handled, Error *error) {
  for (const Value *entry = map->first; entry; entry = entry->next)
    if ((*prefix || !is_handled(entry->key, handled)) &&
        !bind_entry(sections, prefix, entry, handled, error))
      return false;
  return true;
}

bool bind_map(const Section *sections, const Value *map, const char *handled, Error *error) {
  return bind_group(sections, "", map, handled, error);
}
