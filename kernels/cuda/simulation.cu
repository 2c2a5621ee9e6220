// Compiled with --fmad=false, so that it rounds as the CPU does.
#include "cuda/launch.h"

SIMULATION_KERNELS(DEFINE_KERNEL)

void cuda_add_simulation_kernels(const void **kernels) { SIMULATION_KERNELS(ADD_KERNEL) }
