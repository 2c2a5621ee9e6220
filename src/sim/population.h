// Keeps a method's particles on the device. kernels/swarm.h has the kernels' side.
#pragma once
#include "sim/archive.h"

enum { MAX_POPULATION = 20000000 };

typedef struct {
  Device *device;
  int row_count;
  Rows rows;
  bool renews;     // false for a fixed pool, whose particles keep their places
  int32_t *copies; // kernels write 0, 1 or 2 here for each particle, before population_renew()
  Buffer current, spare, copy_counts, sources;
} Population;

// Makes room for up to `births` more particles. Call before writing any of `copies`.
void population_reserve(Population *population, int births);
// Adds particles in the room reserved, and returns their rows to be filled.
Rows population_add(Population *population, int births);
// The particles' copies, in order, in spare rows. `copies` then holds where each one's begin.
Rows population_gather(Population *population);
// Replaces the particles by their copies.
void population_renew(Population *population);
void population_visit(Population *population, Archive *archive);
void population_release(Population *population);
