// H.264 in MP4, through libavcodec and libavformat.
#include "base/memory.h"
#include "formats/format.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

// x264's output depends on how many threads it has, so that number is fixed. The short look-ahead
// keeps its memory small, and the adaptive quantiser's mode 3 spares dark flame from blocks.
static const char ENCODER_OPTIONS[] =
    "preset=veryfast,crf=16,threads=3,x264-params=rc-lookahead=6:aq-mode=3:bframes=2";

struct Video {
  const Draft *draft;
  AVFormatContext *container;
  AVCodecContext *encoder;
  struct SwsContext *converter;
  AVFrame *frame;
  AVPacket *packet;
  unsigned char *padded; // the picture at even dimensions, if its own are odd
};

static bool check(const Video *video, int result, Error *error) {
  return result >= 0 || FAIL(error, "cannot write %s: %s", video->draft->path, av_err2str(result));
}

static bool open_encoder(Video *video, const int size_px[2], double fps, Error *error) {
  const AVCodec *codec = avcodec_find_encoder_by_name("libx264");
  if (!codec)
    return FAIL(error, "cannot write %s: this FFmpeg was built without libx264",
                video->draft->path);
  AVCodecContext *encoder = video->encoder = avcodec_alloc_context3(codec);
  AVFrame *frame = video->frame = av_frame_alloc();
  video->packet = av_packet_alloc();
  if (!encoder || !frame || !video->packet) return FAIL(error, "out of memory");
  frame->width = encoder->width = size_px[0] + size_px[0] % 2;
  frame->height = encoder->height = size_px[1] + size_px[1] % 2;
  frame->format = encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  frame->color_primaries = encoder->color_primaries = AVCOL_PRI_BT709;
  frame->color_trc = encoder->color_trc = AVCOL_TRC_BT709;
  frame->colorspace = encoder->colorspace = AVCOL_SPC_BT709;
  frame->color_range = encoder->color_range = AVCOL_RANGE_MPEG;
  frame->pts = -1;
  encoder->framerate = av_d2q(fps, 100000);
  encoder->time_base = av_inv_q(encoder->framerate);
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  if (frame->width != size_px[0] || frame->height != size_px[1])
    video->padded = memory_zeroed((size_t)frame->width * (size_t)(frame->height + 1), 4, error);

  AVDictionary *options = NULL;
  const bool ok =
      !error->status &&
      check(video, av_dict_parse_string(&options, ENCODER_OPTIONS, "=", ",", 0), error) &&
      check(video, avcodec_open2(encoder, codec, &options), error) &&
      check(video, av_frame_get_buffer(frame, 0), error);
  av_dict_free(&options);
  return ok;
}

// Tags alone convert nothing: without the matrix here, the picture would be BT.601.
static bool open_converter(Video *video, Error *error) {
  const int width = video->frame->width, height = video->frame->height, unit = 1 << 16;
  video->converter =
      sws_getContext(width, height, AV_PIX_FMT_RGB0, width, height, AV_PIX_FMT_YUV420P,
                     SWS_BILINEAR | SWS_ACCURATE_RND, NULL, NULL, NULL);
  const int *matrix = sws_getCoefficients(SWS_CS_ITU709);
  return check(video,
               video->converter
                   ? sws_setColorspaceDetails(video->converter, matrix, 1, matrix, 0, 0, unit, unit)
                   : AVERROR(EINVAL),
               error);
}

static bool open_container(Video *video, Error *error) {
  char address[sizeof video->draft->hidden_path +
               8]; // the scheme keeps a path from being read as a URL
  snprintf(address, sizeof address, "file:%s", video->draft->hidden_path);
  if (!check(video, avformat_alloc_output_context2(&video->container, NULL, "mp4", address), error))
    return false;
  AVStream *stream = avformat_new_stream(video->container, NULL);
  if (!stream) return FAIL(error, "out of memory");
  stream->time_base = video->encoder->time_base;
  stream->avg_frame_rate = video->encoder->framerate;
  AVDictionary *options = NULL;
  const bool ok =
      check(video, av_dict_set(&video->container->metadata, "comment", SOFTWARE_MARK, 0), error) &&
      check(video, av_dict_set(&options, "movflags", "+faststart", 0), error) &&
      check(video, avcodec_parameters_from_context(stream->codecpar, video->encoder), error) &&
      check(video, avio_open(&video->container->pb, address, AVIO_FLAG_WRITE), error) &&
      check(video, avformat_write_header(video->container, &options), error);
  av_dict_free(&options);
  return ok;
}

// A NULL frame drains the encoder.
static bool encode(Video *video, const AVFrame *frame, Error *error) {
  int result = avcodec_send_frame(video->encoder, frame);
  while (result >= 0 && (result = avcodec_receive_packet(video->encoder, video->packet)) >= 0) {
    video->packet->duration = 1;
    av_packet_rescale_ts(video->packet, video->encoder->time_base,
                         video->container->streams[0]->time_base);
    result = av_interleaved_write_frame(video->container, video->packet);
  }
  return result == AVERROR(EAGAIN) || result == AVERROR_EOF || check(video, result, error);
}

static void close_video(Video *video, Error *error) {
  if (!error->status && encode(video, NULL, error))
    check(video, av_write_trailer(video->container), error);
  if (video->container) check(video, avio_closep(&video->container->pb), error);
  avformat_free_context(video->container);
  avcodec_free_context(&video->encoder);
  sws_freeContext(video->converter);
  av_frame_free(&video->frame);
  av_packet_free(&video->packet);
  free(video->padded);
  free(video);
}

static Video *open_video(Draft *draft, const int size_px[2], double fps, Error *error) {
  av_log_set_level(AV_LOG_QUIET);
  Video *video = memory_zeroed(1, sizeof *video, error);
  if (!video) return NULL;
  video->draft = draft;
  if (open_encoder(video, size_px, fps, error) && open_converter(video, error) &&
      open_container(video, error))
    return video;
  close_video(video, error);
  return NULL;
}

// Players need even dimensions, so an odd picture repeats its last column or row.
static void pad(Video *video, const Image *image) {
  const size_t row_bytes = 4 * (size_t)video->frame->width, used = 4 * (size_t)image->width_px;
  for (int row = 0; row < video->frame->height; row++) {
    const unsigned char *from =
        image->pixels + (row < image->height_px ? row : row - 1) * image->row_bytes;
    memcpy(video->padded + row * row_bytes, from, used);
    memcpy(video->padded + (row + 1) * row_bytes - 4, from + used - 4, 4);
  }
}

static bool add_frame(Video *video, const Image *image, Error *error) {
  AVFrame *frame = video->frame;
  if (video->padded) pad(video, image);
  const uint8_t *const planes[4] = {video->padded ? video->padded : image->pixels};
  const int row_bytes[4] = {video->padded ? 4 * frame->width : (int)image->row_bytes};
  frame->pts++;
  return check(video, av_frame_make_writable(frame), error) &&
         check(video,
               sws_scale(video->converter, planes, row_bytes, 0, frame->height, frame->data,
                         frame->linesize),
               error) &&
         encode(video, frame, error);
}

const Format MP4_FORMAT = {.name = "MP4",
                           .extensions = {".mp4"},
                           .usual_depth_bits = 8,
                           .greatest_depth_bits = 8,
                           .alpha = ALPHA_NONE,
                           .open_video = open_video,
                           .add_frame = add_frame,
                           .close_video = close_video};
