// Numbered files. In a file's name, a run of # or a %04d stands for the frame number.
#pragma once
#include "base/file.h"

enum { MAX_FRAME = 1000000 };

typedef struct {
  int first, last, step;
} FrameRange;

static inline int frame_range_count(FrameRange range) {
  return (range.last - range.first) / range.step + 1;
}

static inline int frame_range_at(FrameRange range, int index) {
  return range.first + index * range.step;
}

// 7, 1-48 or 1-240x4.
bool frame_range_parse(const char *text, FrameRange *range, Error *error);

bool sequence_is_numbered(const char *pattern);
// Numbered, and not the very name of a file such as "take #2.ply".
bool sequence_names_several(const char *pattern);
// A pattern with no number names one file for every frame.
void sequence_path(const char *pattern, int frame, char path[PATH_CAPACITY]);
// The pattern less its number and its extension, and then `ending`: a file that goes with it.
void sequence_companion(const char *pattern, const char *ending, char path[PATH_CAPACITY]);
// The lowest and highest numbers on disk. Finding none is bad input.
bool sequence_find(const char *pattern, FrameRange *range, Error *error);
// Names the frames of `range` that have no file, as bad input.
bool sequence_check(const char *pattern, FrameRange range, Error *error);
