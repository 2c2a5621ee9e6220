// A sparse grid, as the OpenVDB module takes it. Also read as C++.
#pragma once
#include <stdbool.h>
#include <stdio.h>

enum { BLOCK_SIDE = 8, BLOCK_VOXELS = BLOCK_SIDE * BLOCK_SIDE * BLOCK_SIDE };
enum { GRID_DENSITY, GRID_TEMPERATURE, GRID_FLAME, GRID_VELOCITY, GRID_PLANES = GRID_VELOCITY + 3 };

// A voxel with no density is inactive.
typedef struct {
  int corner[3];
  float planes[GRID_PLANES][BLOCK_VOXELS]; // z runs fastest, as in OpenVDB
} VoxelBlock;

// Voxel (0, 0, 0) is centred on the origin.
typedef struct {
  double voxel_m, origin_m[3];
  int block_count;
  VoxelBlock *blocks;
} Voxels;

// The module's one function. `stamp` may be NULL.
typedef bool VdbWriter(const Voxels *voxels, const char *creator, const char *stamp, FILE *stream);
