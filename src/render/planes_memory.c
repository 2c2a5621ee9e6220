#include "render/planes_memory.h"

#include "base/memory.h"

Planes planes_reserve(Device *device, Buffer *buffer, int width_px, int height_px, int count) {
  Planes planes = {.row = (int)round_up((size_t)width_px, WIDEST_LANES),
                   .width_px = width_px,
                   .height_px = height_px};
  planes.plane = planes.row * round_up((size_t)height_px, WIDEST_LANES);
  float *values = device_reserve(device, buffer,
                                 (count * planes.plane + planes.row + (size_t)4 * WIDEST_LANES) *
                                     sizeof(float));
  planes.values = values ? values + WIDEST_LANES : NULL;
  return planes;
}
