// The files that a run writes, and which of them are finished already.
#pragma once
#include "base/sequence.h"
#include "formats/flipbook.h"
#include "formats/stamp.h"
#include "pipeline/reporter.h"
#include "render/renderer.h"

enum {
  MAX_OUTPUTS = 16,
  OUTPUT_ROOM = 2 * MAX_OUTPUTS, // with those that keep frames
  MAX_SHEETS = PASS_LAYER + MAX_LAYERS,
  MAX_PICTURES = MAX_OUTPUTS + MAX_SHEETS
};

// The first two have a file for each frame.
typedef enum { OUTPUT_STILLS, OUTPUT_PARTICLES, OUTPUT_VIDEO, OUTPUT_FLIPBOOK } OutputKind;

typedef struct {
  char pattern[PATH_CAPACITY];
  const Format *format;
  OutputKind kind;
  int depth_bits;
  int picture_count, pictures[MAX_SHEETS]; // which of the developed ones it takes; the beauty first
  uint64_t settings_key;                   // of what sets it apart from other outputs
  // For a video or flipbook:
  uint64_t fingerprint;
  bool finished;
  StampedDraft file;
  Video *video;
  Flipbook flipbook;
} Output;

typedef struct {
  const char *const *patterns;
  int count;
  FrameRange range;
  bool force, exporting, stills_only;
  const char *keep_folder; // may be NULL
  // For frames that exist already. They have no passes, but may have motion.
  const PixelFormat *existing;
  bool with_motion;
} Wishes;

// Starts zeroed but for the first three.
typedef struct {
  const Scene *scene;
  Pool *pool;
  const Reporter *reporter;
  FrameRange range;
  const uint64_t *fingerprints; // of each frame; with none, nothing is stamped or skipped
  int count, picture_count;
  Output outputs[OUTPUT_ROOM];
  PixelFormat formats[MAX_PICTURES]; // outputs that want the same samples share a picture
  int passes[MAX_PICTURES];
} Outputs;

// One frame's share of the outputs.
typedef struct {
  int item;    // its place in the range
  bool needed; // whether its particles are; if not, the pictures that are wanted were read back
  bool finished[OUTPUT_ROOM];
  Picture pictures[MAX_PICTURES];
} FrameTask;

// Checks everything that can be checked without writing.
bool outputs_plan(Outputs *outputs, const Wishes *wishes, Error *error);
// Where a flipbook's motion and description go, and the scene of exported particles.
typedef enum { COMPANION_MOTION, COMPANION_DESCRIPTION, COMPANION_SCENE } Companion;
void output_companion(const Output *output, Companion companion, char path[PATH_CAPACITY]);

// Clears away dead runs' drafts, and finds the videos and flipbooks that are finished.
void outputs_begin(Outputs *outputs, const uint64_t *fingerprints);
// These three serve any number of frames at once.
bool outputs_survey(const Outputs *outputs, int item, FrameTask *task, Error *error);
bool outputs_write_particles(const Outputs *outputs, const FrameTask *task, const Particles *layers,
                             Error *error);
bool outputs_write_stills(const Outputs *outputs, const FrameTask *task, Error *error);
// One frame at a time, in order.
bool outputs_write_clips(Outputs *outputs, const FrameTask *task, Error *error);
// Publishes the videos and flipbooks, or if `error` is set discards them.
bool outputs_finish(Outputs *outputs, Error *error);

// The stills that hold exactly the samples of a picture, or NULL.
const Output *outputs_holder(const Outputs *outputs, int picture);
// How many frames may be on their way at once.
int outputs_slot_count(const Outputs *outputs);
