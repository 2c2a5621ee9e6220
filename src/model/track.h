// Keyframes. A track belongs to one field of the settings, which itself holds the value at time 0.
#pragma once
#include "base/error.h"

#include <stddef.h>

typedef enum { EASE_SMOOTH, EASE_LINEAR, EASE_STEP } Ease;

typedef struct {
  double time_s, value[3];
} Keyframe;

typedef struct Track {
  struct Track *next;
  double *field;
  int width; // doubles in the field
  Ease ease;
  int count;
  Keyframe keys[]; // by rising time
} Track;

// Gives `field` a track with room for `count` keys, in place of any that it had.
Track *track_add(Track **tracks, double *field, int width, int count, Error *error);
// Removes the tracks of the fields within `size` bytes of `settings`.
void tracks_remove(Track **tracks, const void *settings, size_t size);
// Gives the fields in `to` the tracks of those in `from`, in place of their own.
bool tracks_copy(Track **tracks, void *to, const Track *others, const void *from, size_t size,
                 Error *error);
void tracks_free(Track *tracks);

// NULL if no field within those bytes has one.
const Track *tracks_find(const Track *tracks, const void *settings, size_t size);
// Before the first key and after the last, the value holds. It never overshoots a key.
void track_value(const Track *track, double time_s, double *value);

// Copies `settings` as they are at a time, and returns the copy.
void *tracks_pose(const Track *tracks, const void *settings, size_t size, double time_s,
                  void *copy);
#define POSED(Type, tracks, settings, time_s)                                                      \
  (*(Type *)tracks_pose(tracks, settings, sizeof(Type), time_s, &(Type){0}))

// Moments at which to look at `settings` so as to see all that they do: each key, and a few between
// each two. Call with `index` from 0 until it returns false; there is always one, at time 0.
bool tracks_moment(const Track *tracks, const void *settings, size_t size, int index,
                   double *time_s);
// The fastest that a field changes, per second; 0 if it has no track.
double track_top_speed(const Track *tracks, const double *field);
