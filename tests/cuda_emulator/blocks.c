#include "blocks.h"

#include "cuda/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { STACK_BYTES = 128 << 10, SHARED_FLOATS = 12 << 10, FINISHED = -1, POISON = 0xff };

dim3 threadIdx, blockIdx, gridDim;
float packet_rows[SHARED_FLOATS]; // the dynamic shared memory

static struct {
  void (*kernel)(Launch);
  const Launch *launch;
  unsigned threads;
  bool in_fiber;
  ucontext_t scheduler, fibers[BLOCK_THREADS];
  int waiting_at[BLOCK_THREADS];
  unsigned exchanges[BLOCK_THREADS];
  uint32_t exchanged[2][WARP_THREADS];
  char stacks[BLOCK_THREADS][STACK_BYTES];
} block;

static void insist(bool ok, const char *complaint) {
  if (ok) return;
  fprintf(stderr, "CUDA emulator: %s\n", complaint);
  abort();
}

void emulated_barrier(int line) {
  insist(block.in_fiber, "some threads reached a barrier and others did not");
  block.waiting_at[threadIdx.x] = line;
  swapcontext(&block.fibers[threadIdx.x], &block.scheduler);
}

// Two sets of values take turns, as one thread may be an exchange ahead of another.
const uint32_t *emulated_exchange(uint32_t value, int line) {
  insist(block.threads == WARP_THREADS, "warp intrinsics are emulated in blocks of one warp only");
  uint32_t *values = block.exchanged[block.exchanges[threadIdx.x]++ % 2];
  values[threadIdx.x] = value;
  emulated_barrier(line);
  return values;
}

static void run_thread(void) {
  block.kernel(*block.launch);
  block.waiting_at[threadIdx.x] = FINISHED;
}

static void start_fiber(void) {
  ucontext_t *fiber = &block.fibers[threadIdx.x];
  getcontext(fiber);
  fiber->uc_stack = (stack_t){.ss_sp = block.stacks[threadIdx.x], .ss_size = STACK_BYTES};
  fiber->uc_link = &block.scheduler;
  makecontext(fiber, run_thread, 0);
  block.exchanges[threadIdx.x] = 0;
}

static void resume_fiber(void) { swapcontext(&block.scheduler, &block.fibers[threadIdx.x]); }

// If the first thread meets no barrier, the rest need no fibers.
static void run_block(bool reversed) {
  const unsigned leader = reversed ? block.threads - 1 : 0;
  block.in_fiber = true;
  for (bool starting = true; starting || block.waiting_at[leader] != FINISHED; starting = false)
    for (unsigned turn = 0; turn < block.threads; turn++) {
      threadIdx.x = reversed ? leader - turn : turn;
      if (starting && turn == 1) block.in_fiber = block.waiting_at[leader] != FINISHED;
      if (starting && block.in_fiber) start_fiber();
      if (block.in_fiber)
        resume_fiber();
      else
        run_thread();
      insist(block.waiting_at[threadIdx.x] == block.waiting_at[leader],
             "threads parted ways at a barrier");
    }
}

void emulate_grid(const void *kernel, const void *launch, unsigned blocks, unsigned threads,
                  size_t shared_bytes, bool reversed) {
  insist(threads <= BLOCK_THREADS && shared_bytes < sizeof packet_rows, "the block is too large");
  block.kernel = (void (*)(Launch))kernel;
  block.launch = launch;
  block.threads = threads;
  gridDim.x = blocks;
  const unsigned char *shared = (unsigned char *)packet_rows;
  for (unsigned turn = 0; turn < blocks; turn++) {
    blockIdx.x = reversed ? blocks - 1 - turn : turn;
    if (shared_bytes) memset(packet_rows, POISON, sizeof packet_rows); // all NaN
    run_block(reversed);
    for (size_t at = shared_bytes; shared_bytes && at < sizeof packet_rows; at++)
      insist(shared[at] == POISON, "a block wrote past its shared memory");
  }
}
