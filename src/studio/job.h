// Work on a thread of its own, which yields to the viewport's pictures and can be stopped.
#pragma once
#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>

// Starts zeroed.
typedef struct {
  void (*work)(void *context);
  void *context;
  pthread_t thread;
  atomic_bool stop; // makes interrupted() true for the work and its pools
  atomic_bool done; // once set, what the work wrote may be read
  bool started;
} Job;

bool job_start(Job *job, void (*work)(void *context), void *context, Error *error);
// Stops the work and waits for it.
void job_end(Job *job);
