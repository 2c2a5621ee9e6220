#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

static void *checked(void *memory, double bytes, Error *error) {
  if (!memory) error_set(error, STATUS_FAILED, "out of memory (%.0f MB more needed)", bytes / 1e6);
  return memory;
}

void *memory_zeroed(size_t count, size_t size, Error *error) {
  return checked(calloc(count ? count : 1, size), (double)count * (double)size, error);
}

void *memory_aligned(size_t bytes, Error *error) {
  // Huge pages spare large arrays most of their page faults and address translations.
  const size_t huge_page = 2 << 20, alignment = bytes >= huge_page ? huge_page : 64;
  void *memory = aligned_alloc(alignment, round_up(bytes + 1, alignment));
  if (memory && alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
  return checked(memory, (double)bytes, error);
}
