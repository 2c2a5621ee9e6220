// Checks CUDA against the CPU, and times both. The tests link it with the emulator, and
// tools/gpu-check with the real back end.
#pragma once
#include "support/fixtures.h"

typedef struct {
  Pool *pool;
  Device *cpu, *gpu;
  bool small; // sizes that an emulator or compute-sanitizer can finish
} Devices;

// Prints a line for each check, and returns how many failed.
int compare_devices(const Devices *devices);
void time_lattice(Device *device, int width, int height);
// `gpu` may be NULL.
void time_devices(const Devices *devices);
