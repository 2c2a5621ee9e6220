// Where kernels run. The simulation and the renderer are written once, against this.
//
// A Device serves one thread at a time, and does its work in the order asked. The first failure is
// kept in `error` and makes later calls do nothing, so callers check once, with device_finish().
#pragma once
#include "base/pool.h"
#include "catalogue.h"

typedef struct Device Device;

typedef struct {
  void *data;
  size_t bytes;
} Buffer;

// Sorts `order` by `keys`, keeping ties as they were. The results may land in the spares.
typedef struct {
  uint32_t *keys, *spare_keys;
  int32_t *order, *spare_order;
  int count;
} Sort;

// After a pass has written the spares.
static inline void sort_swap(Sort *sort) {
  *sort = (Sort){sort->spare_keys, sort->keys, sort->spare_order, sort->order, sort->count};
}

typedef struct {
  void *(*allocate)(Device *device, size_t bytes);
  void (*release)(Device *device, void *data);
  void (*clear)(Device *device, void *data, size_t bytes);
  // Between the host and the device, either way, or within it. Host memory is free again on return.
  void (*copy)(Device *device, void *to, const void *from, size_t bytes);
  void (*run)(Device *device, KernelId kernel, const void *job, int count);
  // Replaces each value by the sum of those before it.
  void (*scan)(Device *device, int32_t *values, int count);
  void (*sort)(Device *device, Sort *sort);
  void (*wait)(Device *device);
  void (*destroy)(Device *device);
} DeviceOperations;

struct Device {
  const DeviceOperations *operations;
  char description[128];
  bool shares_host_memory;
  int tile_width_px, tile_height_px;
  int cached_cells;      // how many of a lattice to step at a time; 0 for all
  size_t reserved_bytes; // in Buffers
  Error error;
};

// `lanes` names an instruction set (avx512, avx2, baseline or scalar); NULL takes the widest.
Device *cpu_device_create(Pool *pool, const char *lanes, Error *error);
// Fails, saying why, if there is no usable GPU.
Device *cuda_device_create(Error *error);
void device_destroy(Device *device);

// Waits for all work, and reports the first failure or an interrupt.
bool device_finish(Device *device, Error *error);
bool device_ok(Device *device);

// Returns zeroed memory of at least `bytes`, or the old memory untouched if that is large enough.
void *device_reserve(Device *device, Buffer *buffer, size_t bytes);
void device_release(Device *device, Buffer *buffer);
void device_clear(Device *device, void *data, size_t bytes);
void device_copy(Device *device, void *to, const void *from, size_t bytes);
void device_scan(Device *device, int32_t *values, int count);
void device_sort(Device *device, Sort *sort);
void device_run(Device *device, KernelId kernel, const void *job, int count);

// run_lattice_step(device, &job, count) and so on, which check the job's type.
#define KERNEL_RUNNER(name, Job, width, grain)                                                     \
  static inline void run_##name(Device *device, const Job *job, int count) {                       \
    device_run(device, KERNEL_##name, job, count);                                                 \
  }
SIMULATION_KERNELS(KERNEL_RUNNER)
RENDERING_KERNELS(KERNEL_RUNNER)
KERNEL_RUNNER(march_tile, March, 1, 1)

// Gives described particles a block of the device's memory.
void device_allocate_particles(Device *device, Particles *particles);
// Moves particles to the device or to the host, if they are not there.
void device_move_particles(Device *device, Particles *particles, bool to_device);
// Works wherever they are.
void device_free_particles(Device *device, Particles *particles);
