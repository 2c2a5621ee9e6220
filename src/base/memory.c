#include "base/memory.h"

#include <stdlib.h>

static void *checked(void *memory, double bytes, Error *error) {
  if (!memory) error_set(error, STATUS_FAILED, "out of memory (%.0f MB more needed)", bytes / 1e6);
  return memory;
}

void *memory_zeroed(size_t count, size_t size, Error *error) {
  return checked(calloc(count ? count : 1, size), (double)count * (double)size, error);
}

void *memory_aligned(size_t bytes, Error *error) {
  return checked(aligned_alloc(64, round_up(bytes + 1, 64)), (double)bytes, error);
}
