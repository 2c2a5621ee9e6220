// One simulation, run in the background as far as it is wanted, and the frames that it has given.
#pragma once
#include "pipeline/pipeline.h"
#include "studio/guides.h"

typedef struct Simulator Simulator;

// Takes over the scene. Of `request` it uses the device, threads and cache. Past `budget_bytes` it
// drops the frames that were seen longest ago.
Simulator *simulator_create(Scene *scene, const Request *request, size_t budget_bytes,
                            Error *error);
void simulator_destroy(Simulator *simulator);
bool simulator_failed(Simulator *simulator);

// Asks for frames from `first` to `last`, in place of whatever was asked for before.
void simulator_want(Simulator *simulator, int first, int last);

// A copy of a frame's simulated layers, in the scene's order. Release it with sample_release().
typedef struct {
  int number; // below 1 while the fire is being lit
  int layer_count;
  Particles layers[MAX_LAYERS];
  Arrows arrows;
  double simulate_s;
} Sample;

// Copies frame `number` if it is there. Failing that, and if `or_latest`, it copies the frame that
// the simulation has reached. False with no error means not yet.
bool simulator_copy(Simulator *simulator, int number, bool or_latest, Sample *sample, Error *error);
void sample_release(Sample *sample);

// The frames that it holds, as [first, last] runs, and how many it has ever simulated.
json_t *simulator_report(Simulator *simulator);
