#include "cuda/launch.h"

RENDERING_KERNELS(DEFINE_KERNEL)

// The launch says how long this is.
extern __shared__ Real packet_rows[];

CUDA_KERNEL(march_tile, TEAM_SIZE) {
  static __shared__ TeamMemory team;
  march_tile(&launch.job.march_tile, (int)blockIdx.x, &team, packet_rows);
}

void cuda_add_rendering_kernels(const void **kernels) {
  RENDERING_KERNELS(ADD_KERNEL)
  ADD_KERNEL(march_tile, )
}
