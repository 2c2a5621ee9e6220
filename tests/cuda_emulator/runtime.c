// GPU memory is host memory that is locked except during CUDA calls, so host code that touches it
// crashes. Each allocation starts as NaNs and ends at a guard page.
//
// EMULATED_REVERSED runs threads backwards; EMULATED_BYTES limits the memory; EMULATED_FAILURE
// makes the call of that number fail.
#include "blocks.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_ALLOCATIONS = 512, PAGE = 65536 };

typedef struct {
  char *pages, *data;
  size_t page_bytes, bytes;
} Allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Allocation allocations[MAX_ALLOCATIONS];
static int allocation_count;
static size_t bytes_in_use;

static long setting(const char *name) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : 0;
}

static cudaError_t next_result(void) {
  static _Atomic long calls;
  return ++calls == setting("EMULATED_FAILURE") ? cudaErrorLaunchFailure : cudaSuccess;
}

static void protect(int access) {
  for (int index = 0; index < allocation_count; index++)
    mprotect(allocations[index].pages, allocations[index].page_bytes, access);
}

static void enter(void) {
  pthread_mutex_lock(&lock);
  protect(PROT_READ | PROT_WRITE);
}

static cudaError_t leave(cudaError_t result) {
  protect(PROT_NONE);
  pthread_mutex_unlock(&lock);
  return result;
}

static Allocation *holding(const void *data, size_t bytes) {
  for (Allocation *found = allocations; found < allocations + allocation_count; found++)
    if ((uintptr_t)data >= (uintptr_t)found->data &&
        (uintptr_t)data + bytes <= (uintptr_t)found->data + found->bytes)
      return found;
  return NULL;
}

__attribute__((destructor)) static void report_leaks(void) {
  if (!allocation_count) return;
  fprintf(stderr, "CUDA emulator: %d allocations were never freed\n", allocation_count);
  abort();
}

cudaError_t cudaMallocAsync(void **data, size_t bytes, cudaStream_t stream) {
  const size_t limit = (size_t)setting("EMULATED_BYTES"), page_bytes = (bytes / PAGE + 1) * PAGE;
  if (next_result() || !stream) return cudaErrorLaunchFailure;
  enter();
  if ((limit && bytes_in_use + bytes > limit) || allocation_count == MAX_ALLOCATIONS)
    return leave(cudaErrorMemoryAllocation);
  char *pages = mmap(NULL, page_bytes + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return leave(cudaErrorMemoryAllocation);
  mprotect(pages, page_bytes, PROT_READ | PROT_WRITE);
  *data = memset(pages + (page_bytes - bytes) / 16 * 16, 0xff, bytes);
  allocations[allocation_count++] = (Allocation){pages, *data, page_bytes, bytes};
  bytes_in_use += bytes;
  return leave(cudaSuccess);
}

cudaError_t cudaFreeAsync(void *data, cudaStream_t stream) {
  enter();
  Allocation *found = holding(data, 1);
  if (!stream || !found || found->data != data) return leave(cudaErrorInvalidValue);
  munmap(found->pages, found->page_bytes + PAGE);
  bytes_in_use -= found->bytes;
  *found = allocations[--allocation_count];
  return leave(next_result());
}

cudaError_t cudaMemsetAsync(void *data, int value, size_t bytes, cudaStream_t stream) {
  enter();
  if (next_result() || !stream || !holding(data, bytes)) return leave(cudaErrorInvalidValue);
  memset(data, value, bytes);
  return leave(cudaSuccess);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind,
                            cudaStream_t stream) {
  enter();
  if (next_result() || !stream || kind != cudaMemcpyDefault ||
      !(holding(to, bytes) || holding(from, bytes)))
    return leave(cudaErrorInvalidValue);
  memcpy(to, from, bytes);
  return leave(cudaSuccess);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  if (next_result() || !stream || !kernel || !grid.x) return cudaErrorLaunchFailure;
  enter();
  emulate_grid(kernel, arguments[0], grid.x, block.x, shared_bytes, setting("EMULATED_REVERSED"));
  return leave(cudaSuccess);
}

const char *cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorInvalidValue ? "invalid value" : "launch failure";
}

cudaError_t cudaDriverGetVersion(int *version) { return *version = 13000, next_result(); }
cudaError_t cudaGetDeviceCount(int *count) { return *count = 1, next_result(); }

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
  *properties = (struct cudaDeviceProp){"emulator", 9, 0};
  return device ? cudaErrorInvalidValue : next_result();
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
  return attributes && kernel ? next_result() : cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  *pool = allocations;
  return device ? cudaErrorInvalidValue : next_result();
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, int attribute, void *value) {
  return pool && attribute == cudaMemPoolAttrReleaseThreshold && value ? next_result()
                                                                       : cudaErrorInvalidValue;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  if (flags != cudaStreamNonBlocking || next_result()) return cudaErrorInvalidValue;
  *stream = (cudaStream_t)allocations;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream ? next_result() : cudaErrorInvalidValue;
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
