#include "base/error.h"

#include "base/watch.h"

#include <stdarg.h>
#include <stdio.h>

static atomic_bool stop_requested;
static _Thread_local const atomic_bool *watched;

void error_set(Error *error, Status status, const char *format, ...) {
  if (error->status != STATUS_OK) return;
  error->status = status;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  // Messages quote users' files, whose control codes must not reach a terminal.
  for (char *letter = error->message; *letter; letter++)
    if ((unsigned char)*letter < ' ' || *letter == 0x7f) *letter = '?';
}

void interrupt_request(void) { atomic_store(&stop_requested, true); }

bool interrupted(Error *error) {
  if (!atomic_load(&stop_requested) && !(watched && atomic_load(watched))) return false;
  if (error) error_set(error, STATUS_INTERRUPTED, "interrupted");
  return true;
}

void interrupt_watch(const atomic_bool *flag) { watched = flag; }

const atomic_bool *interrupt_watched(void) { return watched; }
