#include "base/memory.h"
#include "formats/tiff_shared.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  uint32_t width, height, block_width, block_height; // a block is a strip or a tile
  uint16_t bits, samples, kind, photometric, planar, extra_count, *extras;
} Layout;

static Layout read_layout(TIFF *tiff) {
  Layout layout = {0};
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &layout.width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &layout.height);
  TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &layout.photometric);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout.bits);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout.samples);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout.kind);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &layout.planar);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &layout.extra_count, &layout.extras);
  layout.block_width = layout.width;
  TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout.block_width);
  TIFFGetFieldDefaulted(tiff, TIFFIsTiled(tiff) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                        &layout.block_height);
  return layout;
}

// Copies one of the file's samples from a block into the image's channels `first` to `last`.
static void spread(const Layout *layout, const unsigned char *from, uint32_t left, uint32_t top,
                   int first, int last, Image *image) {
  const size_t bytes = layout->bits / 8;
  const size_t step = bytes * (layout->planar == PLANARCONFIG_CONTIG ? layout->samples : 1);
  for (size_t y = 0; y < layout->block_height && top + y < layout->height; y++)
    for (size_t x = 0; x < layout->block_width && left + x < layout->width; x++)
      for (int channel = first; channel <= last; channel++) {
        unsigned char *to =
            image->pixels + (top + y) * image->row_bytes + (4 * (left + x) + channel) * bytes;
        const unsigned char *sample = from + (y * layout->block_width + x) * step;
        if (bytes == 1) *to = *sample;
        if (bytes == 2) memcpy(to, sample, 2);
        if (bytes == 4) memcpy(to, sample, 4);
      }
}

static bool read_block(TIFF *tiff, const Layout *layout, uint32_t left, uint32_t top,
                       unsigned char *block, Image *image) {
  const int colours = layout->photometric == PHOTOMETRIC_RGB ? 3 : 1;
  const bool apart = layout->planar != PLANARCONFIG_CONTIG;
  for (int sample = 0; sample < colours + (image->format.alpha != ALPHA_NONE); sample++) {
    if ((apart || !sample) &&
        (TIFFIsTiled(tiff)
             ? TIFFReadTile(tiff, block, left, top, 0, (uint16_t)sample)
             : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, (uint16_t)sample), block,
                                    -1)) < 0)
      return false;
    const int first = sample == colours ? 3 : sample, last = sample || colours == 3 ? first : 2;
    spread(layout, block + (apart ? 0 : sample * layout->bits / 8), left, top, first, last, image);
  }
  return true;
}

static void fill_alpha(Image *image) {
  const size_t bytes = (size_t)image->format.depth_bits / 8;
  const void *full = bytes == 4 ? (void *)&(float){1} : (void *)&(uint16_t){65535};
  for (size_t at = 3 * bytes; at < image->row_bytes * image->height_px; at += 4 * bytes)
    memcpy(image->pixels + at, full, bytes);
}

static bool read_pixels(TIFF *tiff, const char *path, Image *image, Error *error) {
  const Layout layout = read_layout(tiff);
  const int colours = layout.photometric == PHOTOMETRIC_RGB ? 3 : 1;
  const tmsize_t block_bytes = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
  if ((colours == 1 && layout.photometric != PHOTOMETRIC_MINISBLACK) || layout.samples < colours ||
      layout.kind != (layout.bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT) ||
      (layout.bits != 8 && layout.bits != 16 && layout.bits != 32) || block_bytes <= 0)
    return REJECT(error, "%s: a TIFF must be RGB or grey, in 8 or 16 bits or 32-bit floats", path);
  const bool associated = layout.extra_count && layout.extras[0] == EXTRASAMPLE_ASSOCALPHA;
  const PixelFormat format = {.depth_bits = layout.bits,
                              .alpha = layout.samples == colours ? ALPHA_NONE
                                       : associated              ? ALPHA_PREMULTIPLIED
                                                                 : ALPHA_STRAIGHT};
  if (!image_allocate(image, path, layout.width, layout.height, format, error)) return false;
  if (format.alpha == ALPHA_NONE) fill_alpha(image);
  unsigned char *block = memory_zeroed((size_t)block_bytes, 1, error);
  bool ok = block != NULL;
  for (uint64_t top = 0; ok && top < layout.height; top += layout.block_height)
    for (uint64_t left = 0; ok && left < layout.width; left += layout.block_width)
      ok = read_block(tiff, &layout, (uint32_t)left, (uint32_t)top, block, image) ||
           REJECT(error, "%s: the TIFF is damaged or cut short", path);
  free(block);
  return ok;
}

bool tiff_read(const char *path, Image *image, Error *error) {
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return REJECT(error, "%s: %s", path, strerror(errno));
  TIFF *tiff = tiff_open(descriptor, path, "r");
  const bool ok = tiff ? read_pixels(tiff, path, image, error)
                       : REJECT(error, "%s: not a TIFF, or one that is damaged or cut short", path);
  if (tiff) TIFFCleanup(tiff);
  close(descriptor);
  return ok;
}
