// Reruns the papers' experiments. Like a report, a study keeps its first failure.
#pragma once
#include "compare/compare.h"

enum { MAX_POPULATIONS = 1000 }; // in a stress test

typedef struct {
  CompareRequest shared; // what the user chose for every scene and video
  int repeats;
  FrameRange sequential, concurrent; // the populations of the embers' two stress tests
  bool draws;                        // during those tests
  int most_particles;                // in the flames' tables
  Pool *pool;
  Report *report;
} Study;

void study_embers(const Study *study);
void study_flames(const Study *study);
void study_smoke(const Study *study);

// The rest is what the three share.

static inline bool study_ok(const Study *study) {
  return !interrupted(study->report->error) && !study->report->error->status;
}

// What the user chose, with these for the panels' size and the last frame if they chose none.
CompareRequest study_request(const Study *study, int width_px, int height_px, int last_frame);
void study_add_clip(CompareRequest *request, ClipRequest clip);
// The names of its files start with `prefix`.
CompareResult study_compare(const Study *study, const CompareRequest *request, const char *prefix);

// One scene set up to be timed.
typedef struct {
  Scene *scene;
  Shot shot;
  struct Simulation *simulation; // of its own, for stepping by hand
  int layer;                     // the one called `main`
  Frame frame;
  Picture picture;
} Rig;

// `shared` gives the size, the device and the overrides. Close it even if this fails.
bool rig_open(Rig *rig, const ClipRequest *clip, const CompareRequest *shared, Pool *pool,
              Error *error);
// Makes `simulation`, and takes it through its warm-up.
bool rig_light(Rig *rig, Error *error);
bool rig_draw(Rig *rig, Frame *frame, Error *error);
void rig_close(Rig *rig);
// CPU time so far in the tree and the march.
double drawing_seconds(Pool *pool);

// What a paper concludes, what we measure, and whether the two agree. A bool gives the first two.
typedef enum { DIFFERS, AGREES, NOT_TESTED } Verdict;
Table conclusions_table(void);
void conclusions_add(Table *table, const char *claim, Verdict verdict, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
