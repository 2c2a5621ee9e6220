// Reads the vertices of a PLY file as particles.
#pragma once
#include "model/particles.h"

// On success the caller frees `particles->values[CHANNEL_X]`.
bool ply_read(const char *path, Particles *particles, Error *error);
