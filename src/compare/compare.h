// Plays clips side by side, measures them, and adds the results to a report.
#pragma once
#include "base/sequence.h"
#include "compare/measures/pixel_loops.h"
#include "compare/report/report.h"
#include "pipeline/shot.h"

enum { MAX_CLIP_OVERRIDES = 12, NO_REFERENCE = -1 };

typedef struct {
  const char *source; // a scene, a particle file, a picture, a sequence or a video
  const char *text;   // if not NULL, the scene's YAML, for which `source` is only a name
  const char *label;
  const char *overrides[MAX_CLIP_OVERRIDES + 1]; // after the shared ones; they end in NULL
  Quality quality;
  bool own_size; // rendered at its scene's size, and then fitted to the panel
} ClipRequest;

// These are bits' numbers.
typedef enum { LAYOUT_ROW, LAYOUT_GRID, LAYOUT_WIPE, LAYOUT_DIFFERENCE, LAYOUT_COUNT } Layout;
#define LAYOUT_NAMES "row|grid|wipe|difference"
typedef enum { OWN_CAMERA, OWN_SEED, OWN_CLOCK } Own;
#define OWN_NAMES "camera|seed|clock"

// Zero in `size_px`, `fps`, `frames.step`, `columns` or `exposure_s` leaves it to the usual rule.
typedef struct {
  int clip_count;
  ClipRequest clips[MAX_CLIPS];
  const char *const *overrides; // for every scene
  int override_count;
  int size_px[2]; // of a panel
  double fps;
  FrameRange frames;
  unsigned own;  // what scenes do not take from the first of them
  int reference; // a clip's place, or NO_REFERENCE
  int layout_count, columns;
  Layout layouts[LAYOUT_COUNT];
  double exposure_s;
  bool blind;
  bool brief; // the report shows only the pictures and the main tables
  ShotSettings shot;
} CompareRequest;

// One clip's measures. NaN where one does not apply.
typedef struct {
  double cpu_seconds[STAGE_COUNT], all_cpu_seconds, memory_mb, particles;
  double psnr_db, ssim, flip, worst_flip;
  double height_m, height_deviation_m, height_px, luminance, flicker_hz, flicker_percent,
      change_percent;
  double bunching, bunching_height_m, turn_degrees, straight_percent, cornering_percent;
} ClipSummary;

typedef struct {
  int frame_count, frames_simulated;
  bool on_cuda;
  double cpu_seconds[STAGE_COUNT]; // what the clips cost together
  ClipSummary clips[MAX_CLIPS];
} CompareResult;

typedef struct Comparison Comparison;

// Opens the clips, and so finds bad input. The request must outlive it.
Comparison *comparison_open(const CompareRequest *request, Pool *pool, Error *error);
bool comparison_run(Comparison *comparison, Report *report, CompareResult *result);
void comparison_close(Comparison *comparison);

// A picture, sequence or video, by its extension.
bool names_footage(const char *source);
