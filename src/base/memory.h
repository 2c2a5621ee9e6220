// Checked allocation. Release everything with free().
#pragma once
#include "base/error.h"

#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Zeroed.
void *memory_zeroed(size_t count, size_t size, Error *error);
// Not zeroed; aligned for the widest vector.
void *memory_aligned(size_t bytes, Error *error);

static inline size_t round_up(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}
