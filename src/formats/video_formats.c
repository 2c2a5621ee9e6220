// An encoder's output depends on how many threads it has, so those numbers are fixed.
#include "formats/video.h"

#define EVERY_DEPTH(opaque, transparent)                                                           \
  {                                                                                                \
    {AV_PIX_FMT_##opaque, AV_PIX_FMT_##transparent}, {                                             \
      AV_PIX_FMT_##opaque, AV_PIX_FMT_##transparent                                                \
    }                                                                                              \
  }

// The short look-ahead keeps memory small. The adaptive quantiser's mode 3 spares the dark from
// blocks.
static const Recipe H264 = {
    "libx264", "preset=veryfast,crf=16,threads=3,x264-params=rc-lookahead=6:aq-mode=3:bframes=2",
    EVERY_DEPTH(YUV420P, YUV420P), 2};
static const Recipe H265 = {"libx265",
                            "preset=veryfast,crf=14,x265-params=log-level=none:info=0:pools=3:"
                            "frame-threads=1:rc-lookahead=6:aq-mode=3",
                            EVERY_DEPTH(YUV420P10, YUV420P10), 64};
// A fixed quantiser of 2 is several times quicker than the search for a bit rate.
static const Recipe PRORES = {"prores_ks",
                              "profile=4444,vendor=apl0,flags=+qscale,global_quality=236,threads=3",
                              EVERY_DEPTH(YUV444P10, YUVA444P10), 1};
static const Recipe VP9 = {
    "libvpx-vp9",
    "crf=14,b=0,deadline=good,cpu-used=5,row-mt=1,threads=3,lag-in-frames=0,auto-alt-ref=0",
    EVERY_DEPTH(YUV420P, YUVA420P), 2};
static const Recipe FFV1 = {
    "ffv1",
    "g=1,threads=3",
    {{AV_PIX_FMT_BGR0, AV_PIX_FMT_BGRA}, {AV_PIX_FMT_GBRP16, AV_PIX_FMT_GBRAP16}},
    1};
static const Recipe GIF = {"gif", "global_palette=0", EVERY_DEPTH(PAL8, PAL8), 1};

#define VIDEO_FORMAT(recipe, title, extension, least_bits, greatest_bits, most_fps, alpha_kind)    \
  static Video *open_##recipe(Draft *draft, const int size_px[2], double fps, Error *error) {      \
    (void)size_px;                                                                                 \
    return video_open(&(recipe), draft, fps, error);                                               \
  }                                                                                                \
  const Format recipe##_FORMAT = {.name = (title),                                                 \
                                  .extensions = {extension},                                       \
                                  .usual_depth_bits = (least_bits),                                \
                                  .least_depth_bits = (least_bits),                                \
                                  .greatest_depth_bits = (greatest_bits),                          \
                                  .greatest_fps = (most_fps),                                      \
                                  .alpha = (alpha_kind),                                           \
                                  .open_video = open_##recipe,                                     \
                                  .add_frame = video_add_frame,                                    \
                                  .close_video = video_close}

VIDEO_FORMAT(H264, "H.264", ".mp4", 8, 8, 1e4, ALPHA_NONE);
VIDEO_FORMAT(H265, "H.265", ".mp4", 16, 16, 1e4, ALPHA_NONE);
VIDEO_FORMAT(PRORES, "ProRes 4444", ".mov", 16, 16, 1e4, ALPHA_STRAIGHT);
VIDEO_FORMAT(VP9, "VP9", ".webm", 8, 8, 1000, ALPHA_STRAIGHT);
VIDEO_FORMAT(FFV1, "FFV1", ".mkv", 8, 16, 1000, ALPHA_STRAIGHT);
// Browsers slow a GIF to 10 frames a second if it asks for more than 50.
VIDEO_FORMAT(GIF, "GIF", ".gif", 8, 8, 50, ALPHA_NONE);
