#pragma once
#include "base/error.h"

// Any kind of PNG, as 8-bit sRGB with straight alpha. The caller frees it.
unsigned char *png_read_rgba(const char *path, int size_px[2], Error *error);
