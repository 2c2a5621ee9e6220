// Stands in for exr.c in a build without OpenEXR.
#include "formats/exr.h"

const Format EXR_FORMAT = {.name = "OpenEXR", .feature = "exr", .extensions = {".exr"}};

bool exr_read(const char *path, ExrPart part, Image *image, Error *error) {
  (void)part, (void)image;
  return format_for(path, error) != NULL;
}
