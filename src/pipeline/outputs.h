// The files that a render writes.
#pragma once
#include "base/sequence.h"
#include "formats/format.h"
#include "render/renderer.h"

enum { MAX_OUTPUTS = 16 };

typedef struct {
  const char *pattern;
  const Format *format;
  int picture; // which of the developed pictures it takes
  Draft draft; // of a video
  Video *video;
} Output;

typedef struct {
  const Scene *scene;
  int count, picture_count;
  Output outputs[MAX_OUTPUTS];
  PixelFormat pictures[MAX_OUTPUTS]; // outputs that want the same samples share one
} Outputs;

// Checks everything that can be checked without writing.
bool outputs_plan(Outputs *outputs, const Scene *scene, const char *const *patterns, int count,
                  FrameRange range, bool force, Error *error);
// Any number of frames at once.
bool outputs_write_stills(const Outputs *outputs, int frame, const Picture *pictures, Error *error);
// One frame at a time, in order.
bool outputs_write_videos(Outputs *outputs, const Picture *pictures, Error *error);
// Publishes the videos, or if `error` is set discards them.
bool outputs_finish(Outputs *outputs, Error *error);
