#include "cpu/tier.h"

DECLARE_TIER(TIER)
SIMULATION_KERNELS(DEFINE_LOOP)

void TIER_FUNCTION(add_simulation_kernels, TIER)(CpuKernels *kernels) {
  SIMULATION_KERNELS(ADD_LOOP)
}
