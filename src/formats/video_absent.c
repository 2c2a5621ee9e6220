// Stands in for video.c in a build without FFmpeg's libraries.
#include "formats/format.h"

const Format MP4_FORMAT = {.name = "video", .extensions = {".mp4"}};
