// Wiggs's measures of one ember method: its memory, and its time in the two stress tests.
#pragma once
#include "compare/measures/signal.h"
#include "compare/study/study.h"

// In the order of the thesis's tables, and then ours.
typedef enum { LATTICE, TREE, CUBIC, FLOW, CONTESTANT_COUNT } Contestant;
extern const ClipRequest CONTESTANTS[CONTESTANT_COUNT];

// In bytes, by the thesis's three classes.
typedef struct {
  double ember, common, implementation;
} MemoryClasses;

typedef struct {
  MemoryClasses by_rule; // four bytes for each variable of ours
  double allocated;      // with padding and spare rows
} Footprint;

// `pool` has one thread, here and below.
Footprint ember_footprint(const Study *study, Pool *pool, Contestant contestant, int population);

typedef enum { SEQUENTIAL, CONCURRENT, STRESS_COUNT } Stress;

typedef struct {
  Moments milliseconds, steps; // over the repeats, until the last ember is dead
} StressResult;

StressResult ember_stress(const Study *study, Pool *pool, Contestant contestant, Stress stress,
                          int population);
