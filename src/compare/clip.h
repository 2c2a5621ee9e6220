// One scene or piece of footage, which gives a panel's picture for any frame of a comparison.
#pragma once
#include "compare/compare.h"
#include "formats/footage.h"

typedef struct {
  const ClipRequest *request;
  Scene *scene; // NULL for footage
  Shot shot;
  Footage footage;
  int size_px[2];    // its own
  FrameRange frames; // likewise
  double fps;        // likewise; 0 if it has no rate, and gives one frame for each of ours
  double pace;       // its frames for each of ours
  int simulator;     // the clip whose particles it draws: itself, or an earlier one with the same
  GString *fitting;  // what was done to make it fit, in words
  Ledger ledger;
  int frames_simulated;
  Image decoded; // the footage's frame of this number
  int decoded_number;
} Clip;

// One frame of a clip on its way.
typedef struct {
  Frame frame;
  Picture picture;
  Image fitted;
  const Image *panel;                       // one of those two
  long long particle_count;                 // in the visible layers
  size_t simulation_bytes, rendering_bytes; // the first with the frame's particles
} Take;

// With all its overrides.
Scene *clip_scene(const ClipRequest *request, const CompareRequest *shared, Error *error);
// Loads the scene or opens the footage. Close it even if this fails.
bool clip_load(Clip *clip, const ClipRequest *request, const CompareRequest *shared, Error *error);
void clip_close(Clip *clip);
void clip_note(Clip *clip, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Which of its own frames is nearest in time to the comparison's `frame`.
int clip_frame(const Clip *clip, int frame);

// The first simulates or decodes, and the second renders. Frames must rise.
bool clip_prepare(Clip *clip, int frame, const int size_px[2], Pool *pool, Take *take,
                  Error *error);
bool clip_draw(Clip *clip, Frame *particles, const int size_px[2], Pool *pool, Take *take,
               Error *error);
void take_release(Clip *clip, Take *take);
