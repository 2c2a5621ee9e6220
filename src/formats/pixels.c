#include "formats/pixels.h"

#include "base/memory.h"
#include "model/settings.h"
#include "random.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool image_allocate(Image *image, const char *name, long long width_px, long long height_px,
                    PixelFormat format, Error *error) {
  if (width_px < 1 || height_px < 1 || width_px > MAX_IMAGE_SIDE || height_px > MAX_IMAGE_SIDE)
    return REJECT(error, "%s: a picture has from 1 to %d pixels a side, not %lldx%lld", name,
                  MAX_IMAGE_SIDE, width_px, height_px);
  free(image->pixels);
  // Vector code, FFmpeg's included, works on whole vectors at a row's end.
  *image = (Image){(int)width_px, (int)height_px, format,
                   round_up((size_t)width_px, 16) * (size_t)format.depth_bits / 2, NULL};
  image->pixels = memory_aligned(image->row_bytes * (size_t)height_px + 64, error);
  return image->pixels != NULL;
}

static float light_of_code[65536];

static void fill_light_of_code(void) {
  for (int code = 0; code < COUNT_OF(light_of_code); code++)
    light_of_code[code] = (float)srgb_decode(code / 65535.0);
}

// Rows in between are premultiplied floats.
static void load_row(const Image *image, int row, float *to) {
  const unsigned char *bytes = image->pixels + row * image->row_bytes;
  const int count = 4 * image->width_px;
  if (image->format.depth_bits == 32)
    memcpy(to, bytes, sizeof(float) * count);
  else if (image->format.depth_bits == 16)
    for (int at = 0; at < count; at++) to[at] = (float)((const uint16_t *)bytes)[at] / 65535;
  else
    for (int at = 0; at < count; at++) to[at] = (float)bytes[at] / 255;
  for (int at = 0; image->format.alpha == ALPHA_STRAIGHT && at < count; at += 4)
    for (int channel = 0; channel < 3; channel++) to[at + channel] *= to[at + 3];
}

// Fire glows more than it blocks, and straight alpha can only show as much as it covers.
static void straighten(float *pixel, float full) {
  const float cover = unit(fmaxf(fmaxf(pixel[0], pixel[1]), fmaxf(pixel[2], pixel[3])));
  pixel[3] = ceilf(cover * full - 0.01f) / full;
  for (int channel = 0; channel < 3; channel++) pixel[channel] /= fmaxf(pixel[3], 1e-9f);
}

static void store_row(float *from, Image *image, int row, bool dither) {
  unsigned char *bytes = image->pixels + row * image->row_bytes;
  const int count = 4 * image->width_px, depth = image->format.depth_bits;
  for (int at = 0; image->format.alpha == ALPHA_NONE && at < count; at += 4) from[at + 3] = 1;
  for (int at = 0; image->format.alpha == ALPHA_STRAIGHT && at < count; at += 4)
    straighten(from + at, depth == 8 ? 255 : 65535);
  if (depth == 32)
    memcpy(bytes, from, sizeof(float) * count);
  else if (depth == 16)
    for (int at = 0; at < count; at++)
      ((uint16_t *)bytes)[at] = (uint16_t)(unit(from[at]) * 65535 + 0.5f);
  else
    for (int at = 0; at < count; at += 4) {
      const float offset =
          dither ? 0.02f + 0.96f * random_unit((uint32_t)(row * count + at), 0) : 0.5f;
      for (int channel = 0; channel < 4; channel++)
        bytes[at + channel] =
            (unsigned char)(unit(from[at + channel]) * 255 + (channel < 3 ? offset : 0.5f));
    }
}

static void change_transfer(float *row, int width_px, bool to_linear) {
  for (float *pixel = row; pixel < row + 4 * (size_t)width_px; pixel += 4)
    for (int channel = 0; channel < 3; channel++) {
      const float value = unit(pixel[channel]);
      pixel[channel] = to_linear            ? light_of_code[(int)(value * 65535 + 0.5f)]
                       : value > 0.0031308f ? 1.055f * powf(value, 1 / 2.4f) - 0.055f
                                            : 12.92f * value;
    }
}

bool image_convert(const Image *from, PixelFormat format, Image *to, Error *error) {
  return image_convert_over(from, NULL, format, to, error);
}

bool image_convert_over(const Image *from, const double *backdrop, PixelFormat format, Image *to,
                        Error *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, fill_light_of_code);
  const bool to_linear = format.depth_bits == 32;
  float behind[4] = {0};
  for (int channel = 0; backdrop && channel < 3; channel++)
    behind[channel] = (float)backdrop[channel];
  if (!to_linear) change_transfer(behind, 1, false);
  float *between = memory_zeroed((size_t)from->width_px, sizeof(float[4]), error);
  const bool ok =
      between && image_allocate(to, "a frame", from->width_px, from->height_px, format, error);
  for (int row = 0; ok && row < from->height_px; row++) {
    if (pixel_formats_equal(from->format, format)) {
      memcpy(to->pixels + row * to->row_bytes, from->pixels + row * from->row_bytes,
             (size_t)from->width_px * format.depth_bits / 2);
      continue;
    }
    load_row(from, row, between);
    if (to_linear != (from->format.depth_bits == 32))
      change_transfer(between, from->width_px, to_linear);
    for (int at = 0; backdrop && format.alpha == ALPHA_NONE && at < 4 * from->width_px; at += 4)
      for (int channel = 0; channel < 3; channel++)
        between[at + channel] += (1 - between[at + 3]) * behind[channel];
    store_row(between, to, row, from->format.depth_bits > 8);
  }
  free(between);
  return ok;
}

size_t pack_row(const Image *image, int row, unsigned char *to) {
  const unsigned char *from = image->pixels + row * image->row_bytes;
  const size_t width = (size_t)image->width_px, sample = (size_t)image->format.depth_bits / 8;
  if (image->format.alpha != ALPHA_NONE) {
    memcpy(to, from, 4 * sample * width);
    return 4 * sample * width;
  }
  if (sample == 1) // the usual case, with a size that the compiler knows
    for (size_t pixel = 0; pixel < width; pixel++) memcpy(to + 3 * pixel, from + 4 * pixel, 3);
  else
    for (size_t pixel = 0; pixel < width; pixel++)
      memcpy(to + 3 * sample * pixel, from + 4 * sample * pixel, 3 * sample);
  return 3 * sample * width;
}
