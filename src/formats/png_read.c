#include "formats/png_read.h"

#include "base/memory.h"

#include <png.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 8192 };

unsigned char *png_read_rgba(const char *path, int size_px[2], Error *error) {
  png_image image = {.version = PNG_IMAGE_VERSION};
  unsigned char *pixels = NULL;
  if (png_image_begin_read_from_file(&image, path) &&
      ((image.width <= LONGEST_SIDE && image.height <= LONGEST_SIDE) ||
       REJECT(error, "%s: a texture has at most %d pixels a side", path, LONGEST_SIDE))) {
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    size_px[0] = (int)image.width;
    size_px[1] = (int)image.height;
    pixels = memory_zeroed((size_t)image.width * image.height, 4, error);
    if (pixels && png_image_finish_read(&image, NULL, pixels, 0, NULL)) return pixels;
  }
  error_set(error, STATUS_BAD_INPUT, "%s: cannot read it as a PNG: %s", path, image.message);
  png_image_free(&image);
  free(pixels);
  return NULL;
}
