// A fixed set of threads that runs parallel loops and assembly lines, and accounts for their time.
#pragma once
#include "base/error.h"

typedef enum {
  STAGE_READ,
  STAGE_SIMULATE,
  STAGE_TREE,
  STAGE_MARCH,
  STAGE_FILM,
  STAGE_ENCODE,
  STAGE_COUNT
} Stage;

enum { POOL_MAX_THREADS = 1024, LINE_MAX_SLOTS = 8, LINE_MAX_STATIONS = 8 };

typedef struct Pool Pool;

// `threads` includes the caller; 0 means one per usable core.
Pool *pool_create(int threads, Error *error);
void pool_destroy(Pool *pool);
int pool_threads(const Pool *pool);

// Calls `body` on consecutive ranges of `grain` items, on whichever threads are idle.
// An interrupt skips the ranges not yet begun.
typedef void (*LoopBody)(const void *context, int begin, int end);
void pool_loop(Pool *pool, int count, int grain, LoopBody body, const void *context);

typedef struct {
  bool (*work)(void *context, int item, Error *error);
  bool in_order; // one item at a time, in sequence; otherwise several at once
} Station;

// Every item passes through every station in turn. Item n may use slot n % slot_count.
typedef struct {
  const Station *stations;
  int station_count, item_count, slot_count;
  void *context;
} Line;

// Stations overlap across items, and threads with no station to run help with their loops.
bool pool_run_line(Pool *pool, const Line *line, Error *error);

// What the slowest in-order station would still have taken with a thread for every range of its
// loops. No number of cores makes the line quicker than this. It takes two threads to tell.
double pool_serial_seconds(const Pool *pool);

// Charges this thread's CPU time from now on, and that of helpers in its loops, to `stage`.
void pool_charge(Pool *pool, Stage stage);
double pool_cpu_seconds(Pool *pool, Stage stage);

// A separate account of CPU time. Starts zeroed.
typedef struct {
  _Atomic long long cpu_nanoseconds[STAGE_COUNT];
} Ledger;

// This thread's time from now on, and that of helpers in its loops, goes to `ledger` and not to the
// pool's own account. NULL ends that.
void pool_keep_ledger(Pool *pool, Ledger *ledger);
