// Keeps OpenEXR from printing.
#pragma once
#include <openexr.h>

static inline void exr_stay_quiet(exr_const_context_t file, exr_result_t code,
                                  const char *message) {
  (void)file, (void)code, (void)message;
}
