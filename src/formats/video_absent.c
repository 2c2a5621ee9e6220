// Stands in for video.c in a build without FFmpeg's libraries.
#include "formats/decoder.h"
#include "formats/format.h"

#define ABSENT(extension)                                                                          \
  {                                                                                                \
    .name = "video", .feature = "video", .extensions = { extension }                               \
  }
const Format H264_FORMAT = ABSENT(".mp4"), H265_FORMAT = ABSENT(".mp4"),
             PRORES_FORMAT = ABSENT(".mov"), VP9_FORMAT = ABSENT(".webm"),
             FFV1_FORMAT = ABSENT(".mkv"), GIF_FORMAT = ABSENT(".gif");

Decoder *decoder_open(const char *path, Error *error) {
  error_set(error, STATUS_BAD_INPUT,
            "%s: this build of Brazier was made without video, whose libraries read this file",
            path);
  return NULL;
}

void decoder_close(Decoder *decoder) { (void)decoder; }

bool decoder_measure(Decoder *decoder, int *frame_count, double *fps, Error *error) {
  (void)decoder, (void)error;
  *fps = *frame_count = 0;
  return false;
}

bool decoder_read(Decoder *decoder, int frame, Image *image, Error *error) {
  (void)decoder, (void)frame, (void)image, (void)error;
  return false;
}
