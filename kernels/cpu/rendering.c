#include "cpu/tier.h"

DECLARE_TIER(TIER)
RENDERING_KERNELS(DEFINE_LOOP)

static void loop_march_tile(const void *context, int begin, int end) {
  const March job = *(const March *)context;
  TeamMemory team;
  Real rows[TILE_PACKETS * MAX_PACKET_ROWS];
  for (int tile = begin; tile < end; tile++) march_tile(&job, tile, &team, rows);
}

void TIER_FUNCTION(add_rendering_kernels, TIER)(CpuKernels *kernels) {
  RENDERING_KERNELS(ADD_LOOP)
  kernels->bodies[KERNEL_march_tile] = loop_march_tile;
  kernels->tile_width_px = TILE_WIDTH;
  kernels->tile_height_px = TILE_HEIGHT;
}
