// A vector of pixels, each one word with red in its lowest byte.
#pragma once
#include "compare/measures/pixel_loops.h"
#include "vector.h"

KERNEL Whole code_of(Whole pixels, int channel) { return pixels >> (8 * channel) & 255; }

KERNEL Vector light_of(const Viewer *viewer, Whole pixels) {
  return vector(gather(viewer->linear, code_of(pixels, 0)),
                gather(viewer->linear, code_of(pixels, 1)),
                gather(viewer->linear, code_of(pixels, 2)));
}

KERNEL Real weigh(Vector v, float x, float y, float z) { return x * v.x + y * v.y + z * v.z; }
KERNEL Real luminance_of(Vector light) { return weigh(light, 0.2126368f, 0.715183f, 0.0721802f); }

KERNEL const int32_t *pixel_row(const Image *image, int row) {
  return (const int32_t *)(image->pixels + (size_t)row * image->row_bytes);
}
