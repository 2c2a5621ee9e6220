// Pictures of the scene and of a pinned version of it. Its requests may come on any thread.
#pragma once
#include "studio/painter.h"

typedef struct {
  char *text; // NULL if there is none
  char path[PATH_CAPACITY];
  uint64_t key;   // of its simulation
  bool simulated; // whether it has one
  int number;     // changes with the text
} Version;

typedef struct {
  uint64_t key;
  Simulator *simulator;
} SimulatorSlot;

enum { CURRENT, PINNED, VERSION_COUNT };

typedef struct {
  const Request *request;
  size_t budget_bytes;

  pthread_mutex_t lock; // for what follows, down to the painter's own
  Version versions[VERSION_COUNT];
  SimulatorSlot slots[VERSION_COUNT]; // versions that simulate alike share one
  Tracer tracer;
  int generation, changes;
  int ticket;    // counts whatever makes a refinement stale
  bool refining; // the painter is at a picture that may be abandoned

  pthread_mutex_t painting;
  Painter painter;
} Viewport;

// Starts zeroed. Close it even if this fails.
bool viewport_open(Viewport *viewport, const Request *request, size_t budget_bytes, Error *error);
void viewport_close(Viewport *viewport);

// Sets one version to a valid scene, or with NULL clears it. Cancels the work that this makes
// stale.
bool viewport_show(Viewport *viewport, int which, const char *path, const char *text, Error *error);
// Begins to simulate the first frame, before any picture is asked for.
void viewport_prepare(Viewport *viewport);
// Reads the scene's own files again, and tries again any simulation that failed.
void viewport_refresh(Viewport *viewport);

// These answer {"pending": true} if the result is not ready in time, or was made stale.
void viewport_picture(Viewport *viewport, const json_t *request, Answer *answer, Error *error);
json_t *viewport_paths(Viewport *viewport, Error *error);

json_t *viewport_report(Viewport *viewport);
