#include "cpu/sort.h"

#include "base/memory.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS, BLOCK_ITEMS = 65536 };

typedef struct {
  Sort sort;
  int shift;
  int32_t (*places)[DIGIT_VALUES]; // per block: each digit's count, and then its next place
} Pass;

static void count_digits(const void *context, int begin, int end) {
  const Pass pass = *(const Pass *)context;
  int32_t *counts = pass.places[begin / BLOCK_ITEMS];
  memset(counts, 0, sizeof *pass.places);
  for (int item = begin; item < end; item++)
    counts[(pass.sort.keys[item] >> pass.shift) % DIGIT_VALUES]++;
}

static void scatter(const void *context, int begin, int end) {
  const Pass pass = *(const Pass *)context;
  int32_t *places = pass.places[begin / BLOCK_ITEMS];
  for (int item = begin; item < end; item++) {
    const uint32_t key = pass.sort.keys[item];
    const int place = places[(key >> pass.shift) % DIGIT_VALUES]++;
    pass.sort.spare_keys[place] = key;
    pass.sort.spare_order[place] = pass.sort.order[item];
  }
}

void cpu_sort(Pool *pool, Sort *sort, Error *error) {
  const int blocks = (sort->count + BLOCK_ITEMS - 1) / BLOCK_ITEMS;
  Pass pass = {.places = memory_zeroed((size_t)blocks, sizeof *pass.places, error)};
  for (; pass.places && pass.shift < 32; pass.shift += DIGIT_BITS) {
    pass.sort = *sort;
    pool_loop(pool, sort->count, BLOCK_ITEMS, count_digits, &pass);
    if (interrupted(error)) break;
    int place = 0;
    for (int digit = 0; digit < DIGIT_VALUES; digit++)
      for (int block = 0; block < blocks; block++) {
        const int count = pass.places[block][digit];
        pass.places[block][digit] = place;
        place += count;
      }
    pool_loop(pool, sort->count, BLOCK_ITEMS, scatter, &pass);
    sort_swap(sort);
  }
  free(pass.places);
}
