// The pictures in any file that FFmpeg reads. Others use it through footage.h.
#pragma once
#include "base/error.h"
#include "model/image.h"

typedef struct Decoder Decoder;

Decoder *decoder_open(const char *path, Error *error);
void decoder_close(Decoder *decoder);
bool decoder_measure(Decoder *decoder, int *frame_count, double *fps, Error *error);
// Frame 1 is the first. `image` is as for image_allocate().
bool decoder_read(Decoder *decoder, int frame, Image *image, Error *error);

static inline bool decoder_read_still(const char *path, Image *image, Error *error) {
  Decoder *decoder = decoder_open(path, error);
  const bool ok = decoder && decoder_read(decoder, 1, image, error);
  decoder_close(decoder);
  return ok;
}
