#include "render/plate.h"

#include "base/memory.h"
#include "render/planes_memory.h"

#include <stdlib.h>

// The pixels under a tent, which is as wide as the larger of the two pictures' pixels.
typedef struct {
  int first, last;
  float centre, per_px;
} Footprint;

static Footprint footprint(int pixel, int from_px, int to_px, bool nearest_only) {
  const float ratio = (float)from_px / (float)to_px, reach = fmaxf(ratio, 1),
              centre = ((float)pixel + 0.5f) * ratio - 0.5f;
  const int middle = (int)clamp(centre + 0.5f, 0, (float)(from_px - 1));
  if (nearest_only || from_px == to_px) return (Footprint){middle, middle, centre, 0};
  return (Footprint){(int)fmaxf(floorf(centre - reach) + 1, 0),
                     (int)fminf(ceilf(centre + reach) - 1, (float)(from_px - 1)), centre,
                     1 / reach};
}

static void resample_row(const Image *image, const Planes *planes, int row, int channels) {
  const Footprint down = footprint(row, image->height_px, planes->height_px, channels == 1);
  for (int column = 0; column < planes->width_px; column++) {
    const Footprint across = footprint(column, image->width_px, planes->width_px, channels == 1);
    float sums[3] = {0}, total = 0;
    for (int y = down.first; y <= down.last; y++)
      for (int x = across.first; x <= across.last; x++) {
        const float *pixel =
            (const float *)(image->pixels + (size_t)y * image->row_bytes) + (size_t)4 * x;
        const float weight = (1 - fabsf((float)y - down.centre) * down.per_px) *
                             (1 - fabsf((float)x - across.centre) * across.per_px);
        for (int channel = 0; channel < channels; channel++)
          sums[channel] += weight * clamp(pixel[channel], 0, FAR_AWAY);
        total += weight;
      }
    for (int channel = 0; channel < channels; channel++)
      *plane_at(planes, channel, column, row) = sums[channel] / total;
  }
}

Planes plate_upload(Device *device, Buffer *buffer, const Image *image, const int size_px[2],
                    bool depth) {
  if (!image->pixels) return (Planes){0};
  const int channels = depth ? 1 : 3;
  const Planes there = planes_reserve(device, buffer, size_px[0], size_px[1], channels);
  Planes here = there;
  here.values = memory_zeroed(channels * here.plane, sizeof(float), &device->error);
  for (int row = 0; here.values && row < here.height_px; row++)
    resample_row(image, &here, row, channels);
  device_copy(device, there.values, here.values, channels * here.plane * sizeof(float));
  free(here.values);
  return there;
}
