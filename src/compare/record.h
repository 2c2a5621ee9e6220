// Measures each frame of each clip. The figures go straight to files; only summaries are kept.
#pragma once
#include "compare/lineup.h"
#include "compare/measures/activity.h"
#include "compare/measures/embers.h"
#include "compare/measures/likeness.h"
#include "compare/measures/signal.h"

typedef enum {
  MEASURE_PARTICLES,
  MEASURE_HEIGHT_PX,
  MEASURE_HEIGHT_M,
  MEASURE_LUMINANCE,
  MEASURE_CHANGE_PERCENT,
  MEASURE_SQUARED_ERROR,
  MEASURE_SSIM,
  MEASURE_FLIP,
  MEASURE_COUNT
} Measure;

typedef struct {
  Activity activity;
  Embers *embers; // NULL if it has none
  bool has_flame;
  int standing; // its place in the likeness, or NO_REFERENCE
  long long most_particles;
  size_t most_bytes;
  Trace traces[MEASURE_COUNT];
  Spectrum flicker;
} ClipRecord;

typedef struct {
  const Lineup *lineup;
  PixelLoops loops;
  Likeness likeness;
  int exposed_items; // the first ones, which go into the long exposure
  Draft csv, json;
  ClipRecord clips[MAX_CLIPS];
} Record;

// Close it even if this fails.
bool record_open(Record *record, const Lineup *lineup, Report *report);
// Both take the items in order, and one Take for each clip.
bool record_particles(Record *record, int item, Take *takes, Error *error);
void record_pictures(Record *record, int item, const Take *takes);
ClipSummary record_summary(const Record *record, int clip);
void record_close(Record *record, Error *error);
