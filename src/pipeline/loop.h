// Seamless loops. Only the particles born during the loop are drawn, and those that outlive it live
// on in its first frames. So every particle's life is shown whole, and none fades across a seam.
#pragma once
#include "base/sequence.h"
#include "pipeline/shot.h"

// Starts zeroed.
typedef struct {
  Particles *survivors; // for each frame of the loop, for each layer
} Looping;

// Refuses what cannot loop.
bool loop_check(const Scene *scene, FrameRange range, Error *error);
// The next two do nothing for a scene with no loop.
// Simulates past the loop's end, the first time it is called, and leaves the shot as it was opened.
bool loop_prepare(Looping *looping, Shot *shot, Error *error);
// The frame's particles are in host memory. Any number of frames at once.
bool loop_apply(const Looping *looping, const Scene *scene, Frame *frame, Error *error);
void loop_release(Looping *looping, const Scene *scene);

// Moves a simulated frame's particles to host memory.
bool frame_to_host(Shot *shot, Frame *frame, Error *error);
