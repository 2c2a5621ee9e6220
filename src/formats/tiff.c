#include "base/memory.h"
#include "formats/tiff_shared.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STRIP_ROWS = 32 };

// Keeps libtiff from printing; the caller reports the system's reason.
static int stay_quiet(TIFF *tiff, void *context, const char *module, const char *format,
                      va_list arguments) {
  (void)tiff, (void)context, (void)module, (void)format, (void)arguments;
  return 1;
}

TIFF *tiff_open(int descriptor, const char *path, const char *mode) {
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
  if (!options) return NULL;
  TIFFOpenOptionsSetErrorHandlerExtR(options, stay_quiet, NULL);
  TIFFOpenOptionsSetWarningHandlerExtR(options, stay_quiet, NULL);
  TIFF *tiff = TIFFFdOpenExt(descriptor, path, mode, options);
  TIFFOpenOptionsFree(options);
  return tiff;
}

static bool describe(TIFF *tiff, const Image *image, const char *stamp) {
  const bool is_float = image->format.depth_bits == 32,
             has_alpha = image->format.alpha != ALPHA_NONE;
  const int fields[][2] = {
      {TIFFTAG_IMAGEWIDTH, image->width_px},
      {TIFFTAG_IMAGELENGTH, image->height_px},
      {TIFFTAG_BITSPERSAMPLE, image->format.depth_bits},
      {TIFFTAG_SAMPLESPERPIXEL, has_alpha ? 4 : 3},
      {TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
      {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
      {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
      {TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT},
      {TIFFTAG_ROWSPERSTRIP, STRIP_ROWS},
      {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
      // Fewer readers know the predictor for floats, and it doubles the time.
      {TIFFTAG_PREDICTOR, is_float ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL}};
  for (int index = 0; index < COUNT_OF(fields); index++)
    if (!TIFFSetField(tiff, (uint32_t)fields[index][0], fields[index][1])) return false;
  uint16_t extra =
      image->format.alpha == ALPHA_STRAIGHT ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_ASSOCALPHA;
  // The directory goes first, so that a file cut short is still known for ours.
  return TIFFSetField(tiff, TIFFTAG_SOFTWARE, SOFTWARE_MARK) &&
         (!stamp || TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, stamp)) &&
         (!has_alpha || TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &extra)) &&
         TIFFDeferStrileArrayWriting(tiff) && TIFFWriteCheck(tiff, 0, "") &&
         TIFFWriteDirectory(tiff) && TIFFSetDirectory(tiff, 0) &&
         TIFFForceStrileArrayWriting(tiff) && TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
}

static bool write_strips(TIFF *tiff, const Image *image, unsigned char *strip) {
  for (int top = 0; top < image->height_px; top += STRIP_ROWS) {
    size_t size = 0;
    for (int row = top; row < top + STRIP_ROWS && row < image->height_px; row++)
      size += pack_row(image, row, strip + size);
    if (TIFFWriteEncodedStrip(tiff, (uint32_t)(top / STRIP_ROWS), strip, (tmsize_t)size) < 0)
      return false;
  }
  return TIFFForceStrileArrayWriting(tiff);
}

static bool write_tiff(Draft *draft, const Image *image, Error *error) {
  unsigned char *strip = memory_aligned(STRIP_ROWS * image->row_bytes, error);
  if (!strip) return false;
  const bool big = image->row_bytes * (size_t)image->height_px > 4000000000u;
  TIFF *tiff = tiff_open(fileno(draft->stream), draft->path, big ? "w8" : "w");
  const bool ok =
      (tiff && describe(tiff, image, draft->stamp) && write_strips(tiff, image, strip)) ||
      FAIL(error, "cannot write %s: %s", draft->path, strerror(errno));
  if (tiff) TIFFCleanup(tiff);
  free(strip);
  return ok;
}

const Format TIFF_FORMAT = {.name = "TIFF",
                            .extensions = {".tif", ".tiff"},
                            .usual_depth_bits = 16,
                            .least_depth_bits = 8,
                            .greatest_depth_bits = 32,
                            .alpha = ALPHA_PREMULTIPLIED,
                            .usually_transparent = true,
                            .read = tiff_read,
                            .write = write_tiff};
