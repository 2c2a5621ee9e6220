// Images in host memory: making them, and changing their samples.
#pragma once
#include "base/error.h"
#include "model/image.h"

// From 0 to 1; a NaN is 0.
static inline float unit(float value) { return value > 0 ? value < 1 ? value : 1 : 0; }

// Frees any pixels that the image had. The new ones are not zeroed. Too large a size is bad input
// in the file called `name`.
bool image_allocate(Image *image, const char *name, long long width_px, long long height_px,
                    PixelFormat format, Error *error);

// Changes the depth and the kind of alpha, keeping what shows over black. Floats are linear and
// whole numbers are sRGB codes; there is no tone curve. `to` starts zeroed or holds an image.
bool image_convert(const Image *from, PixelFormat format, Image *to, Error *error);
// If the format has no alpha, a linear R, G and B shows through, in place of black.
bool image_convert_over(const Image *from, const double *backdrop, PixelFormat format, Image *to,
                        Error *error);

// Copies one row, with three samples a pixel if the image has no alpha. Returns its bytes.
size_t pack_row(const Image *image, int row, unsigned char *to);
