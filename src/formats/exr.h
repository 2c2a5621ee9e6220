// What the OpenEXR reader and writer share.
#pragma once
#include "formats/format.h"

typedef enum { EXR_COLOUR, EXR_DEPTH, EXR_MOTION } ExrPart;

// Linear Rec. 709. Depth fills R, G and B, and is the colour if there is no Z channel.
bool exr_read(const char *path, ExrPart part, Image *image, Error *error);
