#include "base/pool.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/watch.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct Loop {
  LoopBody body;
  const void *context;
  int count, grain;
  Stage stage;
  Ledger *ledger;
  atomic_llong next;
  int helpers;
  struct Loop *older;
} Loop;

typedef struct {
  const Line *line;
  int oldest;                  // the first item that has not left the line
  int station[LINE_MAX_SLOTS]; // where each slot's item is
  bool busy[LINE_MAX_SLOTS];
  int running;
  Error *error;
} Progress;

struct Pool {
  pthread_mutex_t lock;
  pthread_cond_t work_arrived, helper_left;
  Loop *loops;
  Progress *progress;
  bool closing;
  const atomic_bool *watched;
  Ledger ledger;
  int64_t serial_ns[LINE_MAX_STATIONS];
  int worker_count;
  pthread_t workers[POOL_MAX_THREADS];
};

static _Thread_local Stage charged_stage;
static _Thread_local Ledger *charged_ledger;
static _Thread_local int64_t charged_until_ns;
// What this thread has spent in ranges that more threads would have taken off it.
static _Thread_local int64_t shareable_ns;

void pool_charge(Pool *pool, Stage stage) {
  const int64_t now_ns = thread_cpu_nanoseconds();
  Ledger *ledger = charged_ledger ? charged_ledger : &pool->ledger;
  atomic_fetch_add(&ledger->cpu_nanoseconds[charged_stage], now_ns - charged_until_ns);
  charged_until_ns = now_ns;
  charged_stage = stage;
}

void pool_keep_ledger(Pool *pool, Ledger *ledger) {
  pool_charge(pool, charged_stage);
  charged_ledger = ledger;
}

double pool_cpu_seconds(Pool *pool, Stage stage) {
  pool_charge(pool, charged_stage);
  return 1e-9 * (double)atomic_load(&pool->ledger.cpu_nanoseconds[stage]);
}

double pool_serial_seconds(const Pool *pool) {
  int64_t most_ns = 0;
  for (int station = 0; station < LINE_MAX_STATIONS; station++)
    if (pool->serial_ns[station] > most_ns) most_ns = pool->serial_ns[station];
  return 1e-9 * (double)most_ns;
}

// Returns how many this thread took.
static int run_ranges(Loop *loop) {
  int taken = 0;
  for (; !interrupted(NULL); taken++) {
    const long long begin = atomic_fetch_add(&loop->next, loop->grain), end = begin + loop->grain;
    if (begin >= loop->count) return taken;
    loop->body(loop->context, (int)begin, end < loop->count ? (int)end : loop->count);
  }
  atomic_store(&loop->next, loop->count);
  return taken;
}

static int64_t serial_clock_ns(void) { return thread_cpu_nanoseconds() - shareable_ns; }

// These two are called with the lock held, drop it while they work, and say if they found work.
static bool help_a_loop(Pool *pool) {
  Loop *loop = pool->loops;
  while (loop && atomic_load(&loop->next) >= loop->count) loop = loop->older;
  if (!loop) return false;
  loop->helpers++;
  pthread_mutex_unlock(&pool->lock);
  charged_stage = loop->stage;
  charged_ledger = loop->ledger;
  run_ranges(loop);
  pool_keep_ledger(pool, NULL);
  pthread_mutex_lock(&pool->lock);
  if (--loop->helpers == 0) pthread_cond_broadcast(&pool->helper_left);
  return true;
}

static bool run_a_station(Pool *pool) {
  Progress *progress = pool->progress;
  if (!progress || progress->error->status) return false;
  const Line *line = progress->line;
  int slowest = line->station_count; // the earliest station that an older item is still at
  for (int item = progress->oldest;
       item < line->item_count && item < progress->oldest + line->slot_count; item++) {
    const int slot = item % line->slot_count, station = progress->station[slot];
    const bool ready = !progress->busy[slot] && station < line->station_count &&
                       (!line->stations[station].in_order || station < slowest);
    if (station < slowest) slowest = station;
    if (!ready) continue;

    progress->busy[slot] = true;
    progress->running++;
    pthread_mutex_unlock(&pool->lock);
    Error error = {0};
    const int64_t began_ns = serial_clock_ns();
    if (!interrupted(&error)) line->stations[station].work(line->context, item, &error);
    pool_charge(pool, charged_stage);
    pthread_mutex_lock(&pool->lock);
    if (line->stations[station].in_order) pool->serial_ns[station] += serial_clock_ns() - began_ns;
    if (error.status) error_set(progress->error, error.status, "%s", error.message);
    progress->busy[slot] = false;
    progress->running--;
    progress->station[slot]++;
    while (progress->station[progress->oldest % line->slot_count] == line->station_count)
      progress->station[progress->oldest++ % line->slot_count] = 0;
    pthread_cond_broadcast(&pool->work_arrived);
    return true;
  }
  return false;
}

static void work_or_wait(Pool *pool) {
  if (!run_a_station(pool) && !help_a_loop(pool))
    pthread_cond_wait(&pool->work_arrived, &pool->lock);
}

static void *worker_main(void *argument) {
  Pool *pool = argument;
  interrupt_watch(pool->watched);
  pthread_mutex_lock(&pool->lock);
  while (!pool->closing) work_or_wait(pool);
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

void pool_loop(Pool *pool, int count, int grain, LoopBody body, const void *context) {
  Loop loop = {.body = body,
               .context = context,
               .count = count,
               .grain = grain,
               .stage = charged_stage,
               .ledger = charged_ledger};
  if (count <= grain || pool->worker_count == 0) {
    run_ranges(&loop);
    return;
  }
  pthread_mutex_lock(&pool->lock);
  loop.older = pool->loops;
  pool->loops = &loop;
  pthread_mutex_unlock(&pool->lock);
  pthread_cond_broadcast(&pool->work_arrived);

  const int64_t began_ns = serial_clock_ns();
  const int taken = run_ranges(&loop);
  if (taken > 1) shareable_ns += (serial_clock_ns() - began_ns) * (taken - 1) / taken;

  pthread_mutex_lock(&pool->lock);
  Loop **link = &pool->loops;
  while (*link != &loop) link = &(*link)->older;
  *link = loop.older;
  while (loop.helpers) pthread_cond_wait(&pool->helper_left, &pool->lock);
  pthread_mutex_unlock(&pool->lock);
}

bool pool_run_line(Pool *pool, const Line *line, Error *error) {
  Progress progress = {.line = line, .error = error};
  pthread_mutex_lock(&pool->lock);
  pool->progress = &progress;
  pthread_cond_broadcast(&pool->work_arrived);
  while (progress.running || (progress.oldest < line->item_count && !error->status))
    work_or_wait(pool);
  pool->progress = NULL;
  pthread_mutex_unlock(&pool->lock);
  return !error->status;
}

Pool *pool_create(int threads, Error *error) {
  if (threads == 0) {
    cpu_set_t cores;
    threads = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  }
  Pool *pool = memory_zeroed(1, sizeof *pool, error);
  if (!pool) return NULL;
  pool->watched = interrupt_watched();
  pthread_mutex_init(&pool->lock, NULL);
  pthread_cond_init(&pool->work_arrived, NULL);
  pthread_cond_init(&pool->helper_left, NULL);
  for (; pool->worker_count < threads - 1; pool->worker_count++) {
    const int problem = pthread_create(&pool->workers[pool->worker_count], NULL, worker_main, pool);
    if (problem) {
      error_set(error, STATUS_FAILED, "cannot start %d threads: %s", threads, strerror(problem));
      pool_destroy(pool);
      return NULL;
    }
  }
  return pool;
}

void pool_destroy(Pool *pool) {
  if (!pool) return;
  pthread_mutex_lock(&pool->lock);
  pool->closing = true;
  pthread_cond_broadcast(&pool->work_arrived);
  pthread_mutex_unlock(&pool->lock);
  for (int index = 0; index < pool->worker_count; index++) pthread_join(pool->workers[index], NULL);
  free(pool);
}

int pool_threads(const Pool *pool) { return pool->worker_count + 1; }
