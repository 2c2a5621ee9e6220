// Runs a kernel's blocks one after another, and a block's threads as fibers that meet at barriers.
#pragma once
#include "cuda_runtime_api.h"

#include <stdbool.h>
#include <stdint.h>

extern dim3 threadIdx, blockIdx, gridDim;

// `reversed` runs blocks and threads last to first, which shows up a missing barrier.
void emulate_grid(const void *kernel, const void *launch, unsigned blocks, unsigned threads,
                  size_t shared_bytes, bool reversed);

// `line` identifies the call: all of a block's threads must arrive at the same one.
void emulated_barrier(int line);
// For a block of one warp: gives in `value`, and returns all 32 threads' values.
const uint32_t *emulated_exchange(uint32_t value, int line);
