// A developed picture, ready for a file.
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
  ALPHA_NONE,          // laid over the background; the fourth sample is full
  ALPHA_PREMULTIPLIED, // colour is what shows over black
  ALPHA_STRAIGHT,      // colour times alpha is what shows over black
} AlphaKind;

typedef struct {
  int depth_bits; // 8 and 16 are sRGB codes; 32 is scene-linear float
  AlphaKind alpha;
} PixelFormat;

static inline bool pixel_formats_equal(PixelFormat a, PixelFormat b) {
  return a.depth_bits == b.depth_bits && a.alpha == b.alpha;
}

#define LINEAR_PIXELS ((PixelFormat){.depth_bits = 32, .alpha = ALPHA_PREMULTIPLIED})

typedef struct {
  int width_px, height_px;
  PixelFormat format;
  size_t row_bytes;
  unsigned char *pixels; // always four samples each, in the machine's byte order; row 0 is the top
} Image;

// From an sRGB code between 0 and 1 to linear light.
static inline double srgb_decode(double code) {
  return code <= 0.04045 ? code / 12.92 : pow((code + 0.055) / 1.055, 2.4);
}
