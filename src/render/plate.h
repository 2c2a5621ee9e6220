// Fits a plate to the picture.
#pragma once
#include "render/moment.h"

// From linear floats; the planes have no values if the image has no pixels. Colours are filtered,
// but a depth is taken from the nearest pixel, as a blend of two would be neither.
Planes plate_upload(Device *device, Buffer *buffer, const Image *image, const int size_px[2],
                    bool depth);
