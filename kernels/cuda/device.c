// The first CUDA GPU as a Device. Each Device is a stream, so several of them overlap.
#include "device.h"

#include "base/memory.h"
#include "cuda/launch.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

typedef struct {
  Device device;
  cudaStream_t stream;
  const void *kernels[CUDA_KERNEL_COUNT];
  Buffer block_sums, sort_places;
} CudaDevice;

static bool check(Device *device, cudaError_t result, const char *doing) {
  if (result == cudaErrorMemoryAllocation)
    return FAIL(&device->error, "out of GPU memory while %s; try a smaller --size, or --device cpu",
                doing);
  return result == cudaSuccess ||
         FAIL(&device->error, "CUDA failed while %s: %s", doing, cudaGetErrorString(result));
}

static cudaStream_t stream_of(Device *device) { return ((CudaDevice *)device)->stream; }

static void *allocate(Device *device, size_t bytes) {
  void *data = NULL;
  char doing[64];
  snprintf(doing, sizeof doing, "reserving %.1f MB", (double)bytes / 1e6);
  return check(device, cudaMallocAsync(&data, bytes ? bytes : 1, stream_of(device)), doing) ? data
                                                                                            : NULL;
}

static void release(Device *device, void *data) {
  check(device, cudaFreeAsync(data, stream_of(device)), "freeing memory");
}

static void clear(Device *device, void *data, size_t bytes) {
  check(device, cudaMemsetAsync(data, 0, bytes, stream_of(device)), "clearing memory");
}

static void wait(Device *device) {
  check(device, cudaStreamSynchronize(stream_of(device)), "running kernels");
}

static void copy(Device *device, void *to, const void *from, size_t bytes) {
  if (check(device, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(device)),
            "copying"))
    wait(device);
}

static int blocks_for(int count, int per_block) { return (count - 1) / per_block + 1; }

static void start(Device *device, int kernel, Launch *launch, int per_block, int threads,
                  size_t shared_bytes) {
  if (!device_ok(device)) return;
  const dim3 grid = {(unsigned)blocks_for(launch->count, per_block), 1, 1},
             block = {(unsigned)threads, 1, 1};
  void *arguments[] = {launch};
  check(device,
        cudaLaunchKernel(((CudaDevice *)device)->kernels[kernel], grid, block, arguments,
                         shared_bytes, stream_of(device)),
        "starting a kernel");
}

_Static_assert(sizeof(float) * WARP_THREADS * MAX_PACKET_ROWS + 6144 <= 48 << 10,
               "the march fits in the shared memory that every GPU has");

static void run(Device *device, KernelId kernel, const void *job, int count) {
#define JOB_SIZE(name, Job, width, grain) sizeof(Job),
  static const size_t sizes[KERNEL_COUNT] = {SIMULATION_KERNELS(JOB_SIZE)
                                                 RENDERING_KERNELS(JOB_SIZE) sizeof(March)};
  Launch launch = {.count = count};
  memcpy(&launch.job, job, sizes[kernel]);
  if (kernel == KERNEL_march_tile)
    start(device, kernel, &launch, 1, WARP_THREADS,
          sizeof(float) * WARP_THREADS * (size_t)launch.job.march_tile.rows_per_packet);
  else
    start(device, kernel, &launch, BLOCK_THREADS, BLOCK_THREADS, 0);
}

// Each level's block sums are scanned as the next level, whose own sums follow them in memory.
static void scan_level(Device *device, int32_t *values, int count, int32_t *block_sums) {
  const int blocks = blocks_for(count, SCAN_ITEMS);
  Launch launch = {count, {.scan = {values, block_sums}}};
  start(device, KERNEL_scan_blocks, &launch, SCAN_ITEMS, BLOCK_THREADS, 0);
  if (blocks == 1) return;
  scan_level(device, block_sums, blocks, block_sums + blocks);
  start(device, KERNEL_scan_add, &launch, BLOCK_THREADS, BLOCK_THREADS, 0);
}

static void scan(Device *device, int32_t *values, int count) {
  int32_t *block_sums = device_reserve(device, &((CudaDevice *)device)->block_sums,
                                       sizeof(int32_t[2]) * (size_t)blocks_for(count, SCAN_ITEMS));
  if (device_ok(device)) scan_level(device, values, count, block_sums);
}

static void sort(Device *device, Sort *job) {
  const int place_count = SORT_DIGITS * blocks_for(job->count, SORT_ITEMS);
  int32_t *places = device_reserve(device, &((CudaDevice *)device)->sort_places,
                                   sizeof(int32_t) * (size_t)place_count);
  for (int shift = 0; shift < 32; shift += SORT_DIGIT_BITS) {
    Launch launch = {
        job->count,
        {.sort = {job->keys, job->order, job->spare_keys, job->spare_order, places, shift}}};
    start(device, KERNEL_sort_count, &launch, SORT_ITEMS, BLOCK_THREADS, 0);
    device_scan(device, places, place_count);
    start(device, KERNEL_sort_scatter, &launch, SORT_ITEMS, WARP_THREADS, 0);
    sort_swap(job);
  }
}

static void destroy(Device *device) {
  CudaDevice *cuda = (CudaDevice *)device;
  device_release(device, &cuda->block_sums);
  device_release(device, &cuda->sort_places);
  if (cuda->stream) check(device, cudaStreamDestroy(cuda->stream), "closing");
  free(cuda);
}

static bool open_gpu(CudaDevice *cuda) {
  Device *device = &cuda->device;
  // Without a driver every other call complains of the driver's version.
  int driver = 0, count = 0;
  if (!check(device, cudaDriverGetVersion(&driver), "asking for the driver")) return false;
  if (driver == 0) return FAIL(&device->error, "no NVIDIA driver is installed");
  struct cudaDeviceProp properties;
  if (!check(device, cudaGetDeviceCount(&count), "looking for a GPU") ||
      !check(device, cudaGetDeviceProperties(&properties, 0), "looking for a GPU"))
    return false;
  if (properties.major * 10 + properties.minor < 75)
    return FAIL(&device->error, "the %s has compute capability %d.%d, and 7.5 is the least",
                properties.name, properties.major, properties.minor);
  snprintf(device->description, sizeof device->description, "cuda (%.100s)", properties.name);

  // Freed memory stays in the pool, as the next frame will ask for it again.
  struct cudaFuncAttributes attributes;
  cudaMemPool_t pool;
  uint64_t keep_bytes = UINT64_MAX;
  return check(device, cudaFuncGetAttributes(&attributes, cuda->kernels[KERNEL_march_tile]),
               "loading the kernels") &&
         check(device, cudaDeviceGetDefaultMemPool(&pool, 0), "opening the memory pool") &&
         check(device, cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_bytes),
               "opening the memory pool") &&
         check(device, cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking),
               "opening a stream");
}

Device *cuda_device_create(Error *error) {
  static const DeviceOperations operations = {allocate, release, clear, copy,   run,
                                              scan,     sort,    wait,  destroy};
  CudaDevice *cuda = memory_zeroed(1, sizeof *cuda, error);
  if (!cuda) return NULL;
  // Host code has one lane, as CUDA does, and so the same tiles.
  cuda->device = (Device){
      .operations = &operations, .tile_width_px = TILE_WIDTH, .tile_height_px = TILE_HEIGHT};
  cuda_add_simulation_kernels(cuda->kernels);
  cuda_add_rendering_kernels(cuda->kernels);
  cuda_add_primitives(cuda->kernels);
  if (open_gpu(cuda)) return &cuda->device;
  error_set(error, STATUS_FAILED, "no usable GPU: %s", cuda->device.error.message);
  destroy(&cuda->device);
  return NULL;
}
