// Reads a still, a numbered sequence of stills (PNG, TIFF, EXR, JPEG) or a video, frame by frame.
#pragma once
#include "base/sequence.h"
#include "model/image.h"

typedef enum { FOOTAGE_STILL, FOOTAGE_SEQUENCE, FOOTAGE_VIDEO } FootageKind;

typedef struct {
  char path[PATH_CAPACITY];
  FootageKind kind;
  int size_px[2];
  PixelFormat format; // of the first frame, as the file has it
  double fps;         // 0 unless it is a video
  FrameRange frames;  // a sequence's lowest and highest numbers; otherwise they start at 1
  struct Decoder *decoder;
} Footage;

// Close it even if this fails. A file that cannot be read is bad input.
bool footage_open(Footage *footage, const char *path, Error *error);
void footage_close(Footage *footage);

// Names the frames of `range` that the footage lacks. A still serves for every frame.
bool footage_check(const Footage *footage, FrameRange range, Error *error);

// `image` starts zeroed or holds an earlier frame, and the caller frees its pixels. Stills may be
// read several at a time. A video gives one frame at a time, and is quickest in rising order.
bool footage_read(const Footage *footage, int frame, Image *image, Error *error);
// The same through image_convert(). LINEAR_PIXELS gives linear floats.
bool footage_read_as(const Footage *footage, int frame, PixelFormat format, Image *image,
                     Error *error);
// Like footage_read(), but an EXR gives its Z channel if it has one.
bool footage_read_depth(const Footage *footage, int frame, Image *image, Error *error);
// An EXR's motion pass, as R and G.
bool footage_read_motion(const Footage *footage, int frame, Image *image, Error *error);

bool still_read(const char *path, Image *image, Error *error);
