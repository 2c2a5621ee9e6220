#include "base/clock.h"

#include <time.h>

static int64_t nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double wall_seconds(void) { return 1e-9 * (double)nanoseconds(CLOCK_MONOTONIC); }
double process_cpu_seconds(void) { return 1e-9 * (double)nanoseconds(CLOCK_PROCESS_CPUTIME_ID); }
int64_t thread_cpu_nanoseconds(void) { return nanoseconds(CLOCK_THREAD_CPUTIME_ID); }
