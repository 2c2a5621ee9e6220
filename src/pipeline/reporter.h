// How the pipeline speaks to whoever runs it. Calls may come from any thread.
#pragma once

typedef struct {
  void (*note)(void *context, const char *text);
  void (*progress)(void *context, int frames_done, int frame_count);
  void *context;
} Reporter;

void report_note(const Reporter *reporter, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
