// Stands in for the CUDA back end in a build without nvcc.
#include "device.h"

Device *cuda_device_create(Error *error) {
  error_set(error, STATUS_FAILED,
            "no usable GPU: this build of Brazier was made without CUDA (nvcc)");
  return NULL;
}
