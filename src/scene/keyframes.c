#include "scene/keyframes.h"

#include "base/text.h"
#include "scene/values.h"

#include <math.h>
#include <stdlib.h>

static const double LATEST_KEY_S = 1e6;

static int compare_times(const void *a, const void *b) {
  const double first = ((const Keyframe *)a)->time_s, second = ((const Keyframe *)b)->time_s;
  return (first > second) - (first < second);
}

static bool read_keys(const Parameter *parameter, const Value *keys, void *settings, Track *track,
                      Error *error) {
  Parameter plain = *parameter;
  plain.flags &= ~(unsigned)AUTOMATIC;
  Keyframe *key = track->keys;
  for (const Value *entry = keys->first; entry; entry = entry->next, key++) {
    if (!text_to_number(entry->key, &key->time_s) || fabs(key->time_s) > LATEST_KEY_S)
      return REJECT_AT(error, entry->key_place,
                       "%s needs a time in seconds before each colon, not '%.60s'", parameter->key,
                       entry->key);
    for (const Keyframe *earlier = track->keys; earlier < key; earlier++)
      if (fabs(earlier->time_s - key->time_s) < 1e-6)
        return REJECT_AT(error, entry->key_place, "%s has two keys at %g s", parameter->key,
                         key->time_s);
    if (!parameter_store(&plain, entry, settings, error)) return false;
    memcpy(key->value, track->field, parameter_size(parameter));
  }
  qsort(track->keys, (size_t)track->count, sizeof *key, compare_times);
  track_value(track, 0, track->field);
  return true;
}

bool keyframes_store(const Parameter *parameter, const Value *value, void *settings, Track **tracks,
                     Error *error) {
  static const Parameter EASE = {
      .key = "ease", .type = PARAMETER_CHOICE, .unit = "smooth|linear|step"};
  if (!(parameter->flags & KEYABLE))
    return REJECT_AT(error, value->place, "%s needs a plain value: it takes no keyframes",
                     parameter->key);
  const Value *keys = document_find(value, "keys"), *ease = document_find(value, "ease");
  if (!keys || keys->kind != VALUE_MAP || !keys->count || value->count != 1 + (ease != NULL))
    return REJECT_AT(error, value->place,
                     "keyframes for %s are written {keys: {0: VALUE, 1.5: VALUE}}, with times in "
                     "seconds and an optional `ease`",
                     parameter->key);
  int choice = EASE_SMOOTH;
  if (ease && !parameter_store(&EASE, ease, &choice, error)) return false;
  Track *track = track_add(tracks, (double *)((char *)settings + parameter->offset),
                           (int)(parameter_size(parameter) / sizeof(double)), keys->count, error);
  if (track) track->ease = (Ease)choice;
  return track && read_keys(parameter, keys, settings, track, error);
}
