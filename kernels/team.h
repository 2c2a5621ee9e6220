// A team marches one screen tile. On the CPU it is one thread, which takes the tile's rays a packet
// of LANES at a time; on CUDA it is a block, whose threads take one ray each.
#pragma once
#include "lanes.h"

enum {
  PACKET_WIDTH = LANES >= 8   ? 4
                 : LANES == 4 ? 2
                              : 1,
  PACKET_HEIGHT = LANES / PACKET_WIDTH,
  TILE_WIDTH = LANES > 1 ? 16 : 8,
  TILE_HEIGHT = LANES > 1 ? 16 : 4,
  TILE_PACKETS = TILE_WIDTH * TILE_HEIGHT / LANES,
};

#ifdef __CUDACC__
// One warp, so that votes and minima need no memory.
enum { TEAM_SIZE = 32 };
KERNEL int team_member(void) { return (int)threadIdx.x; }
KERNEL void team_barrier(void) { __syncthreads(); }
KERNEL uint32_t team_vote(Mask mask) { return __ballot_sync(~0u, mask); }

KERNEL float team_minimum(Real x) {
  for (int gap = TEAM_SIZE / 2; gap; gap /= 2) x = minimum(x, __shfl_xor_sync(~0u, x, gap));
  return x;
}

KERNEL float team_sum(Real x) {
  for (int gap = TEAM_SIZE / 2; gap; gap /= 2) x += __shfl_xor_sync(~0u, x, gap);
  return __shfl_sync(~0u, x, 0); // every member must branch on the very same bits
}
#else
enum { TEAM_SIZE = 1 };
KERNEL int team_member(void) { return 0; }
KERNEL void team_barrier(void) {}
KERNEL uint32_t team_vote(Mask mask) { return mask_bits(mask); }

KERNEL float team_minimum(Real x) { return least_lane(x); }
KERNEL float team_sum(Real x) { return lane_sum(x); }
#endif

// How many items the whole team covers with one vector each.
enum { TEAM_LANES = TEAM_SIZE * LANES, MY_PACKETS = TILE_PACKETS / TEAM_SIZE };

// Member m owns packets m * MY_PACKETS onward; `mine` counts them from 0.
KERNEL int team_packet(int mine) { return team_member() * MY_PACKETS + mine; }
