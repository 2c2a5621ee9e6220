// Particles from a PLY, PRT or CSV file, in metres with z up.
#pragma once
#include "model/particles.h"
#include "sim/methods/import.h"

// Absent radii and temperatures stand for the settings'. On success the caller frees
// `particles->values[CHANNEL_X]`.
bool particle_file_read(const char *path, const ImportSettings *settings, Particles *particles,
                        Error *error);
// The same from its bytes.
bool particle_file_parse(const char *path, const Mapping *file, const ImportSettings *settings,
                         Particles *particles, Error *error);
