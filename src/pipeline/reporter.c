#include "pipeline/reporter.h"

#include <stdarg.h>
#include <stdio.h>

void report_note(const Reporter *reporter, const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  reporter->note(reporter->context, text);
}
