// The output formats. Each is one file, and has one row in format.c.
#pragma once
#include "base/file.h"
#include "formats/pixels.h"

// Written into every output, so that we can tell our own files from those we must not overwrite.
#define SOFTWARE_MARK "Brazier fire renderer"

typedef struct Video Video;

typedef struct {
  const char *name;
  const char *extensions[2];
  int usual_depth_bits, greatest_depth_bits;
  AlphaKind alpha;
  bool usually_transparent;
  // If NULL, FFmpeg reads it. `image` is as for image_allocate().
  bool (*read)(const char *path, Image *image, Error *error);
  // A still has `write`; a video has the other three; a format left out of the build has none.
  bool (*write)(Draft *draft, const Image *image, Error *error);
  Video *(*open_video)(Draft *draft, const int size_px[2], double fps, Error *error);
  bool (*add_frame)(Video *video, const Image *image, Error *error);
  // Completes the file unless `error` is set, and frees the video either way.
  void (*close_video)(Video *video, Error *error);
} Format;

extern const Format *const FORMATS[]; // ends in NULL

// By the path's extension.
const Format *format_for(const char *path, Error *error);

// Refuses a path that holds someone else's data: a file without our `mark` in it.
bool check_replaceable(const char *path, const char *mark, Error *error);
