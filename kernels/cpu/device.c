// The CPU as a Device: picks a tier at run time, and spreads each kernel over the pool.
#include "device.h"

#include "base/memory.h"
#include "cpu/sort.h"
#include "cpu/tier.h"

#include <stdlib.h>

typedef struct {
  Device device;
  Pool *pool;
  CpuKernels kernels;
} CpuDevice;

static void *allocate(Device *device, size_t bytes) {
  return memory_aligned(bytes, &device->error);
}

static void release(Device *device, void *data) {
  (void)device;
  free(data);
}

static void clear(Device *device, void *data, size_t bytes) {
  (void)device;
  memset(data, 0, bytes);
}

static void copy(Device *device, void *to, const void *from, size_t bytes) {
  (void)device;
  memcpy(to, from, bytes);
}

static void run(Device *device, KernelId kernel, const void *job, int count) {
#define GRAIN(name, Job, width, grain) grain,
  static const int grains[KERNEL_COUNT] = {SIMULATION_KERNELS(GRAIN) RENDERING_KERNELS(GRAIN) 4};
  const CpuDevice *cpu = (CpuDevice *)device;
  pool_loop(cpu->pool, count, grains[kernel], cpu->kernels.bodies[kernel], job);
}

static void scan(Device *device, int32_t *values, int count) {
  (void)device;
  int32_t sum = 0;
  for (int index = 0; index < count; index++) {
    const int32_t value = values[index];
    values[index] = sum;
    sum += value;
  }
}

static void sort(Device *device, Sort *job) {
  cpu_sort(((CpuDevice *)device)->pool, job, &device->error);
}

static void wait(Device *device) { (void)device; }

static void destroy(Device *device) { free(device); }

// The build lists its tiers, widest first, as X(name, whether this processor can run it).
#define HAS(feature) __builtin_cpu_supports(#feature)
#include "tiers.h"
#define DECLARE(tier, usable) DECLARE_TIER(tier)
CPU_TIERS(DECLARE)

Device *cpu_device_create(Pool *pool, const char *lanes, Error *error) {
#define TIER_ROW(tier, usable)                                                                     \
  {#tier, usable, add_simulation_kernels_##tier, add_rendering_kernels_##tier},
  const struct {
    const char *name;
    bool usable;
    void (*add_simulation)(CpuKernels *), (*add_rendering)(CpuKernels *);
  } tiers[] = {CPU_TIERS(TIER_ROW)};
  static const DeviceOperations operations = {allocate, release, clear, copy,   run,
                                              scan,     sort,    wait,  destroy};

  for (int index = 0; index < COUNT_OF(tiers); index++) {
    if (!tiers[index].usable || (lanes && strcmp(lanes, tiers[index].name) != 0)) continue;
    CpuDevice *cpu = memory_zeroed(1, sizeof *cpu, error);
    if (!cpu) return NULL;
    cpu->pool = pool;
    tiers[index].add_simulation(&cpu->kernels);
    tiers[index].add_rendering(&cpu->kernels);
    cpu->device = (Device){.operations = &operations,
                           .shares_host_memory = true,
                           .cached_cells = 16384 * pool_threads(pool),
                           .tile_width_px = cpu->kernels.tile_width_px,
                           .tile_height_px = cpu->kernels.tile_height_px};
    snprintf(cpu->device.description, sizeof cpu->device.description, "cpu (%s, %d thread%s)",
             tiers[index].name, pool_threads(pool), pool_threads(pool) == 1 ? "" : "s");
    return &cpu->device;
  }
  error_set(error, STATUS_BAD_INPUT,
            "this processor cannot run the lanes '%s'; baseline and scalar run on any", lanes);
  return NULL;
}
