// libFuzzer harnesses, one for each parser of ours. tools/fuzz builds and runs them.
#pragma once
#include "base/file.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// A parser either succeeds or says why not.
static inline void check_outcome(bool ok, const Error *error) {
  if (ok == (error->status != STATUS_OK) || (!ok && !*error->message)) abort();
}
