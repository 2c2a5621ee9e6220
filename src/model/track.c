#include "model/track.h"

#include "base/memory.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOMENTS_PER_KEY = 4 };

static bool lies_within(const Track *track, const void *settings, size_t size) {
  return (uintptr_t)track->field - (uintptr_t)settings < size;
}

Track *track_add(Track **tracks, double *field, int width, int count, Error *error) {
  tracks_remove(tracks, field, sizeof *field);
  Track *track = memory_zeroed(1, sizeof *track + (size_t)count * sizeof(Keyframe), error);
  if (!track) return NULL;
  *track = (Track){*tracks, field, width, EASE_SMOOTH, count};
  return *tracks = track;
}

void tracks_remove(Track **tracks, const void *settings, size_t size) {
  while (*tracks) {
    Track *track = *tracks;
    if (lies_within(track, settings, size)) {
      *tracks = track->next;
      free(track);
    } else {
      tracks = &track->next;
    }
  }
}

bool tracks_copy(Track **tracks, void *to, const Track *others, const void *from, size_t size,
                 Error *error) {
  tracks_remove(tracks, to, size);
  for (const Track *track = others; (track = tracks_find(track, from, size)); track = track->next) {
    double *field = (double *)((char *)to + ((char *)track->field - (const char *)from));
    Track *copy = track_add(tracks, field, track->width, track->count, error);
    if (!copy) return false;
    copy->ease = track->ease;
    memcpy(copy->keys, track->keys, (size_t)track->count * sizeof(Keyframe));
  }
  return true;
}

void tracks_free(Track *tracks) { tracks_remove(&tracks, NULL, SIZE_MAX); }

const Track *tracks_find(const Track *tracks, const void *settings, size_t size) {
  while (tracks && !lies_within(tracks, settings, size)) tracks = tracks->next;
  return tracks;
}

static double chord_slope(const Keyframe *from, int axis) {
  return (from[1].value[axis] - from[0].value[axis]) / (from[1].time_s - from[0].time_s);
}

// The harmonic mean of the two chords keeps a cubic monotonic (Fritsch and Butland 1984).
static double key_slope(const Track *track, int key, int axis) {
  if (key == 0 || key == track->count - 1) return 0;
  const double before = chord_slope(&track->keys[key - 1], axis),
               after = chord_slope(&track->keys[key], axis);
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

void track_value(const Track *track, double time_s, double *value) {
  int key = 0;
  for (int past = track->count; past - key > 1;) {
    const int middle = (key + past) / 2;
    *(track->keys[middle].time_s <= time_s ? &key : &past) = middle;
  }
  const Keyframe *from = &track->keys[key];
  memcpy(value, from->value, (size_t)track->width * sizeof *value);
  if (key == track->count - 1 || time_s <= from->time_s || track->ease == EASE_STEP) return;
  const double span_s = from[1].time_s - from->time_s, t = (time_s - from->time_s) / span_s;
  for (int axis = 0; axis < track->width; axis++) {
    const double chord = chord_slope(from, axis);
    const double bend = (1 - t) * (key_slope(track, key, axis) - chord) -
                        t * (key_slope(track, key + 1, axis) - chord);
    value[axis] += span_s * t * (chord + (track->ease == EASE_SMOOTH ? (1 - t) * bend : 0));
  }
}

void *tracks_pose(const Track *tracks, const void *settings, size_t size, double time_s,
                  void *copy) {
  memcpy(copy, settings, size);
  for (; (tracks = tracks_find(tracks, settings, size)); tracks = tracks->next)
    track_value(tracks, time_s,
                (double *)((char *)copy + ((const char *)tracks->field - (const char *)settings)));
  return copy;
}

bool tracks_moment(const Track *tracks, const void *settings, size_t size, int index,
                   double *time_s) {
  *time_s = 0;
  if (index-- == 0) return true;
  for (; (tracks = tracks_find(tracks, settings, size)); tracks = tracks->next) {
    const int moments = MOMENTS_PER_KEY * (tracks->count - 1) + 1;
    if (index < moments) {
      const Keyframe *key = &tracks->keys[index / MOMENTS_PER_KEY];
      const int part = index % MOMENTS_PER_KEY;
      *time_s = key->time_s + (part ? (key[1].time_s - key->time_s) * part / MOMENTS_PER_KEY : 0);
      return true;
    }
    index -= moments;
  }
  return false;
}

double track_top_speed(const Track *tracks, const double *field) {
  const Track *track = tracks_find(tracks, field, sizeof *field);
  double top = 0;
  for (int key = 0; track && track->ease != EASE_STEP && key + 1 < track->count; key++) {
    double squared = 0;
    for (int axis = 0; axis < track->width; axis++)
      squared += chord_slope(&track->keys[key], axis) * chord_slope(&track->keys[key], axis);
    top = fmax(top, sqrt(squared) * (track->ease == EASE_SMOOTH ? 1.5 : 1));
  }
  return top;
}
