// A render to files, as `brazier render` does it, in the background.
#pragma once
#include "pipeline/pipeline.h"
#include "studio/job.h"
#include "studio/session.h"

#include <jansson.h>

// Starts zeroed but for the first three.
typedef struct {
  const Request *defaults;
  const char *folder;      // for the outputs; resolved
  const char *launched_in; // the folder from which commands name their files

  Job job;
  Scene *scene;
  Request request;
  char output[PATH_CAPACITY];
  atomic_int frames_done, frame_count;
  double began_s, ended_s;
  Error error;
} Delivery;

// `order` has an `output` in the folder, and the `frames` and `quality` of the command line. Checks
// it, and gives the command that does the same. With `start`, it also begins.
json_t *delivery_order(Delivery *delivery, const Session *session, const json_t *order, bool start,
                       Error *error);
json_t *delivery_report(Delivery *delivery);
void delivery_end(Delivery *delivery);
