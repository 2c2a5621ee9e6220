// Writes video through FFmpeg's libraries. video_formats.c has the recipes.
#pragma once
#include "formats/format.h"

#include <libavutil/frame.h>

typedef struct {
  const char *encoder, *options;
  enum AVPixelFormat pixels[2]
                           [2]; // by whether the frames have 16 bits, and whether they have alpha
  int least_side_px;
} Recipe;

// The container follows the draft's extension.
Video *video_open(const Recipe *recipe, Draft *draft, double fps, Error *error);
bool video_add_frame(Video *video, const Image *image, Error *error);
void video_close(Video *video, Error *error);

// These fill a frame, which may be larger than the image: its last row and column are repeated.
// BT.709 in limited range.
bool ycbcr_fill(const Image *image, AVFrame *frame, Error *error);
// 256 colours of the frame's own, dithered, from 8 bits.
bool palette_fill(const Image *image, AVFrame *frame, Error *error);
