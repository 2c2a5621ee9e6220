// The host's side of kernels/parcel.h, which `flame-flow` and `smoke-flow` share. Their settings
// start with SourceSettings, and their states with ParcelState.
#pragma once
#include "sim/source.h"

typedef struct {
  MethodState base;
  Source source;
  ParcelJob job;
  ParcelBirth birth;
  SwirlWave waves[SWIRL_WAVES];
  double wave_turns_per_s[SWIRL_WAVES];
  float heat_per_fuel; // at the usual richness
  int births;          // tried in each step
  Rows sites;
} ParcelState;

// A source's throw lasts this long in the reference fire.
#define THROW_S 0.09

// Sets up the swirl, with wavelengths from `longest_m` down. The method fills in `source` first.
void parcels_start(ParcelState *state, double longest_m, double speed_m_per_s);
// For parcels that are born at the source: `density` is the peak of each.
void parcels_open_source(ParcelState *state, double sigma_m, double density);

// Moves those alive, leaving room for `births` more, whose rows and copies it returns.
Rows parcels_advance(ParcelState *state, int births, int32_t **copies);
// A whole step, with births at the source, whose fuel is `richness` times the usual.
void parcels_step(ParcelState *state, double richness);
void parcels_publish(MethodState *state, float elapsed_s, Particles *frame);
// What is wrong with the source's settings, or NULL.
const char *parcels_check(const Scene *scene, const void *settings);
