#include "formats/footage.h"

#include "base/text.h"
#include "formats/decoder.h"
#include "formats/exr.h"
#include "formats/pixels.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool still_read(const char *path, Image *image, Error *error) {
  const Format *format = format_for(path, &(Error){0});
  if (format && format->read) return format->read(path, image, error);
  return decoder_read_still(path, image, error);
}

static bool read_frame(const Footage *footage, int frame, ExrPart part, Image *image,
                       Error *error) {
  if (footage->kind == FOOTAGE_VIDEO) return decoder_read(footage->decoder, frame, image, error);
  char path[PATH_CAPACITY];
  sequence_path(footage->path, frame, path);
  const char *chosen = footage->kind == FOOTAGE_STILL ? footage->path : path;
  return strcasecmp(path_extension(chosen), ".exr") == 0 ? exr_read(chosen, part, image, error)
                                                         : still_read(chosen, image, error);
}

static bool find_frames(Footage *footage, Error *error) {
  const char *path = footage->path;
  if (sequence_names_several(path)) {
    footage->kind = FOOTAGE_SEQUENCE;
    return sequence_find(path, &footage->frames, error);
  }
  if (text_choice(".png|.tif|.tiff|.exr|.jpg|.jpeg", path_extension(path)) >= 0) return true;
  footage->kind = FOOTAGE_VIDEO;
  footage->decoder = decoder_open(path, error);
  return footage->decoder &&
         decoder_measure(footage->decoder, &footage->frames.last, &footage->fps, error);
}

bool footage_open(Footage *footage, const char *path, Error *error) {
  *footage = (Footage){.frames = {1, 1, 1}};
  snprintf(footage->path, sizeof footage->path, "%s", path);
  Image first = {0};
  const bool ok = find_frames(footage, error) &&
                  read_frame(footage, footage->frames.first, EXR_COLOUR, &first, error);
  footage->size_px[0] = first.width_px;
  footage->size_px[1] = first.height_px;
  footage->format = first.format;
  free(first.pixels);
  return ok;
}

void footage_close(Footage *footage) {
  decoder_close(footage->decoder);
  footage->decoder = NULL;
}

bool footage_check(const Footage *footage, FrameRange range, Error *error) {
  if (footage->kind == FOOTAGE_SEQUENCE) return sequence_check(footage->path, range, error);
  const int last = frame_range_at(range, frame_range_count(range) - 1);
  return footage->kind == FOOTAGE_STILL || (range.first >= 1 && last <= footage->frames.last) ||
         REJECT(error, "%s: the video has frames 1-%d, and no frame %d", footage->path,
                footage->frames.last, range.first < 1 ? range.first : last);
}

static bool read_part(const Footage *footage, int frame, ExrPart part, Image *image, Error *error) {
  return footage_check(footage, (FrameRange){frame, frame, 1}, error) &&
         read_frame(footage, frame, part, image, error) &&
         (part != EXR_DEPTH || image->format.depth_bits == footage->format.depth_bits ||
          REJECT(error, "%s: frame %d has %d bits, but the first has %d", footage->path, frame,
                 image->format.depth_bits, footage->format.depth_bits)) &&
         ((image->width_px == footage->size_px[0] && image->height_px == footage->size_px[1]) ||
          REJECT(error, "%s: frame %d is %dx%d, but the first is %dx%d", footage->path, frame,
                 image->width_px, image->height_px, footage->size_px[0], footage->size_px[1]));
}

bool footage_read(const Footage *footage, int frame, Image *image, Error *error) {
  return read_part(footage, frame, EXR_COLOUR, image, error);
}

bool footage_read_depth(const Footage *footage, int frame, Image *image, Error *error) {
  return read_part(footage, frame, EXR_DEPTH, image, error);
}

bool footage_read_motion(const Footage *footage, int frame, Image *image, Error *error) {
  return (strcasecmp(path_extension(footage->path), ".exr") == 0 ||
          REJECT(error, "%s: only an EXR holds motion", footage->path)) &&
         read_part(footage, frame, EXR_MOTION, image, error);
}

bool footage_read_as(const Footage *footage, int frame, PixelFormat format, Image *image,
                     Error *error) {
  Image read = {0};
  const bool ok =
      footage_read(footage, frame, &read, error) && image_convert(&read, format, image, error);
  free(read.pixels);
  return ok;
}
