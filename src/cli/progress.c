#include "cli/progress.h"

#include "base/clock.h"
#include "base/pool.h"

#include <stdio.h>
#include <unistd.h>

static void print_note(void *context, const char *text) {
  ProgressDisplay *display = context;
  if (display->quiet) return;
  flockfile(stderr);
  fprintf(stderr, "%s%s\n", display->line_open ? "\r\033[K" : "", text);
  display->line_open = false;
  funlockfile(stderr);
}

static void print_duration(double seconds, const char *after) {
  const long whole = (long)(seconds + 0.5);
  if (whole >= 3600)
    fprintf(stderr, "%ld h %02ld min%s", whole / 3600, whole / 60 % 60, after);
  else if (whole >= 60)
    fprintf(stderr, "%ld min %02ld s%s", whole / 60, whole % 60, after);
  else
    fprintf(stderr, "%.*f s%s", whole < 10, seconds, after);
}

static void print_progress(void *context, int done, int count) {
  ProgressDisplay *display = context;
  const double now_s = wall_seconds();
  if (done == 1) display->first_frame_s = now_s;
  const bool due = done == count || now_s - display->printed_s >= (display->terminal ? 0.1 : 2);
  if (display->quiet || !due || (done == 0 && !display->terminal)) return;
  display->printed_s = now_s;
  flockfile(stderr);
  fprintf(stderr, "%sframe %d of %d", display->terminal ? "\r\033[K" : "", done, count);
  if (done == count || done > 1) fputs(", ", stderr);
  // The first frame includes lighting the fire, so the pace is taken from those after it.
  if (done == count)
    print_duration(now_s - display->start_s, " in all");
  else if (done > 1)
    print_duration((now_s - display->first_frame_s) / (done - 1) * (count - done), " left");
  display->line_open = display->terminal && done < count;
  if (!display->line_open) fputc('\n', stderr);
  funlockfile(stderr);
}

Reporter progress_begin(ProgressDisplay *display, bool quiet) {
  *display = (ProgressDisplay){
      .quiet = quiet, .terminal = isatty(STDERR_FILENO), .start_s = wall_seconds()};
  return (Reporter){print_note, print_progress, display};
}

void progress_end(ProgressDisplay *display) {
  if (display->line_open) fputc('\n', stderr);
  display->line_open = false;
}
