// PNG. libpng writes the chunks; the pixels go through libdeflate, which is several times faster
// than the zlib that libpng would call.
#include "base/memory.h"
#include "formats/format.h"

#include <errno.h>
#include <libdeflate.h>
#include <png.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Each row becomes a filter code and its difference from the row above. Returns the total length.
static size_t filter_rows(const Image *image, unsigned char *filtered, unsigned char *two_rows) {
  unsigned char *to = filtered;
  for (int row = 0; row < image->height_px; row++) {
    unsigned char *restrict current = two_rows + row % 2 * image->row_bytes;
    const unsigned char *restrict above = two_rows + (1 - row % 2) * image->row_bytes;
    const size_t length = pack_row(image, row, current);
    if (image->format.depth_bits == 16)
      for (uint16_t *sample = (uint16_t *)current; sample < (uint16_t *)(current + length);
           sample++)
        *sample = __builtin_bswap16(*sample);
    *to++ = PNG_FILTER_VALUE_UP;
    for (size_t at = 0; at < length; at++) to[at] = (unsigned char)(current[at] - above[at]);
    to += length;
  }
  return (size_t)(to - filtered);
}

#define STAMP_KEY "Fingerprint"

static void chunk_checksum(const char *stamp, unsigned char bytes[4]) {
  const uint32_t start = libdeflate_crc32(0, "tEXt" STAMP_KEY, sizeof "tEXt" STAMP_KEY);
  png_save_uint_32(bytes, libdeflate_crc32(start, stamp, strlen(stamp)));
}

static void on_error(png_structp png, png_const_charp message) {
  (void)message;
  png_longjmp(png, 1);
}

static bool write_chunks(png_structp png, png_infop info, const Draft *draft, const Image *image,
                         bool is_colour, const unsigned char *data, size_t size) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_init_io(png, draft->stream);
  png_set_IHDR(png, info, (png_uint_32)image->width_px, (png_uint_32)image->height_px,
               image->format.depth_bits,
               image->format.alpha == ALPHA_NONE ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (is_colour) png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  const png_text texts[] = {
      {.compression = PNG_TEXT_COMPRESSION_NONE, .key = "Software", .text = SOFTWARE_MARK},
      {.compression = PNG_TEXT_COMPRESSION_NONE, .key = STAMP_KEY, .text = (char *)draft->stamp}};
  png_set_text(png, info, texts, draft->stamp ? 2 : 1);
  png_write_info(png, info);
  const size_t chunk = 1 << 20;
  for (size_t at = 0; at < size; at += chunk)
    png_write_chunk(png, (png_const_bytep) "IDAT", data + at,
                    size - at < chunk ? size - at : chunk);
  png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
  return true;
}

static bool write_png(Draft *draft, const Image *image, bool is_colour, Error *error) {
  struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
  png_infop info = png_create_info_struct(png);
  const size_t most = (image->row_bytes + 1) * (size_t)image->height_px;
  const size_t room = compressor ? libdeflate_zlib_compress_bound(compressor, most) : 0;
  unsigned char *two_rows = memory_zeroed(2, image->row_bytes, error);
  unsigned char *filtered = memory_aligned(most, error), *compressed = memory_aligned(room, error);
  bool ok =
      (compressor && info && two_rows && filtered && compressed) || FAIL(error, "out of memory");
  if (ok) {
    const size_t size = libdeflate_zlib_compress(
        compressor, filtered, filter_rows(image, filtered, two_rows), compressed, room);
    ok = write_chunks(png, info, draft, image, is_colour, compressed, size) ||
         FAIL(error, "cannot write %s: %s", draft->path, strerror(errno));
  }
  free(two_rows);
  free(filtered);
  free(compressed);
  png_destroy_write_struct(&png, &info);
  libdeflate_free_compressor(compressor);
  return ok;
}

static bool write_colours(Draft *draft, const Image *image, Error *error) {
  return write_png(draft, image, true, error);
}

static bool write_data(Draft *draft, const Image *image, Error *error) {
  return write_png(draft, image, false, error);
}

const Format DATA_PNG_FORMAT = {.name = "PNG", .after_stamp = chunk_checksum, .write = write_data};

const Format PNG_FORMAT = {.name = "PNG",
                           .extensions = {".png"},
                           .usual_depth_bits = 8,
                           .least_depth_bits = 8,
                           .greatest_depth_bits = 16,
                           .alpha = ALPHA_STRAIGHT,
                           .after_stamp = chunk_checksum,
                           .write = write_colours};
