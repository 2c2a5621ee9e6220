// Sums a frame's spheres on a sparse grid.
#pragma once
#include "formats/format.h"
#include "formats/voxel_blocks.h"

// The caller frees the blocks. Messages name `path`.
bool voxels_fill(const ParticleFrame *frame, const char *path, Voxels *voxels, Error *error);
