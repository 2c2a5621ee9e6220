// The output formats. Each is one file, and has one row in format.c.
#pragma once
#include "base/file.h"
#include "base/pool.h"
#include "formats/pixels.h"
#include "model/particles.h"
#include "model/settings.h"

// Written into every output, so that we can tell our own files from those we must not overwrite.
#define SOFTWARE_MARK "Brazier fire renderer"

typedef struct Video Video;

// Some channels of an image, under the names that a file gives them.
typedef struct {
  const Image *image;
  char prefix[NAME_CAPACITY + 8];
  const char *channels; // a letter each, for the image's samples in order
  bool is_light;
} Sheet;

// A picture and its passes.
typedef struct {
  const Sheet *sheets;
  int count, depth_bits;
  ColourSpace colour_space;
  double fps; // 0 if unknown
  Pool *pool; // may be NULL
} Sheaf;

// One frame's particles, in host memory, with an entry for each of the scene's layers.
typedef struct {
  const Scene *scene;
  const Particles *layers;
  Pool *pool;
} ParticleFrame;

typedef struct {
  const char *name;
  const char *feature; // the meson option that it needs, if any
  const char *extensions[2];
  int usual_depth_bits, least_depth_bits, greatest_depth_bits;
  double greatest_fps;
  AlphaKind alpha;
  bool usually_transparent;
  bool with_scene; // particles that come with a scene to draw them
  // If NULL, FFmpeg reads it. `image` is as for image_allocate().
  bool (*read)(const char *path, Image *image, Error *error);
  // The four bytes after a stamp, if they depend on it.
  void (*after_stamp)(const char *stamp, unsigned char bytes[4]);

  // A format that was left out of the build has none of the rest.
  bool (*write)(Draft *draft, const Image *image, Error *error);
  bool (*write_sheaf)(Draft *draft, const Sheaf *sheaf, Error *error); // of linear floats
  bool (*write_particles)(Draft *draft, const ParticleFrame *frame, Error *error);
  Video *(*open_video)(Draft *draft, const int size_px[2], double fps, Error *error);
  // Every frame has the same PixelFormat, of 8 or 16 bits.
  bool (*add_frame)(Video *video, const Image *image, Error *error);
  // Completes the file unless `error` is set, and frees the video either way.
  void (*close_video)(Video *video, Error *error);
} Format;

extern const Format *const FORMATS[]; // ends in NULL
extern const Format DATA_PNG_FORMAT;  // for numbers that are not colours

// By the path's extension.
const Format *format_for(const char *path, Error *error);
const Format *particle_format_for(const char *path, Error *error);
// The same container with another Codec, if it takes one.
const Format *format_with_codec(const Format *format, int codec);

// Refuses a path that holds someone else's data: a file without our `mark` in it.
bool check_replaceable(const char *path, const char *mark, Error *error);
