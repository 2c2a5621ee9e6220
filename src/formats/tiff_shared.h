// What the TIFF reader and writer share.
#pragma once
#include "formats/format.h"

#include <tiffio.h>

// Keeps libtiff from printing. End with TIFFCleanup(), which leaves the descriptor open.
TIFF *tiff_open(int descriptor, const char *path, const char *mode);
bool tiff_read(const char *path, Image *image, Error *error);
