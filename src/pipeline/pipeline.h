// Runs a scene's frames through reading, simulation, rendering and encoding, overlapped.
#pragma once
#include "base/pool.h"
#include "pipeline/outputs.h"
#include "pipeline/shot.h"

typedef struct {
  FrameRange frames; // a step of 0 takes the scene's own
  ShotSettings shot;
  int threads;                      // 0 for one per core
  const char *outputs[MAX_OUTPUTS]; // with none, the frames are only cached
  int output_count;
  bool force;
  bool exporting;          // the outputs are particles or voxels
  const char *keep_folder; // for the frames of videos and flipbooks; may be NULL
  bool stills_only;        // leaves videos and flipbooks for a later run
} Request;

typedef struct {
  const char *device;
  int threads, frames_rendered, frames_skipped, frames_simulated;
  long long max_particles;
  double cpu_seconds[STAGE_COUNT], serial_seconds;
} Statistics;

// Finished outputs are skipped. Fills in the scene's `auto` settings. Bad input is found before
// anything is written.
bool pipeline_run(Scene *scene, const Request *request, Statistics *statistics, Error *error);
// Only looks for bad input, and says which frames a run would make.
bool pipeline_check(Scene *scene, const Request *request, FrameRange *frames, Error *error);
// Closes the pool's account of a run.
void statistics_account(Statistics *statistics, Pool *pool);
