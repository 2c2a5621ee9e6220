#include "studio/job.h"

#include "base/watch.h"

#include <string.h>
#include <sys/resource.h>

static void *job_main(void *argument) {
  Job *job = argument;
  // On Linux this is the thread's own priority, and threads that it starts take it too.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
  interrupt_watch(&job->stop);
  job->work(job->context);
  atomic_store(&job->done, true);
  return NULL;
}

bool job_start(Job *job, void (*work)(void *context), void *context, Error *error) {
  job->work = work;
  job->context = context;
  const int problem = pthread_create(&job->thread, NULL, job_main, job);
  job->started = !problem;
  return job->started || FAIL(error, "cannot start a thread: %s", strerror(problem));
}

void job_end(Job *job) {
  atomic_store(&job->stop, true);
  if (job->started) pthread_join(job->thread, NULL);
  job->started = false;
}
