#include "formats/decoder.h"

#include "base/file.h"
#include "base/memory.h"
#include "formats/pixels.h"
#include "model/settings.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

// Not playlists, which name other files and addresses.
static const char OPTIONS[] =
    "protocol_whitelist=file;pattern_type=none;format_whitelist=mov,matroska,avi,mxf,gif,ogg,"
    "mpegts,yuv4mpegpipe,apng,image2,png_pipe,jpeg_pipe,exr_pipe,dpx_pipe,webp_pipe,bmp_pipe";

struct Decoder {
  char path[PATH_CAPACITY];
  AVFormatContext *container;
  AVStream *stream;
  AVCodecContext *codec;
  struct SwsContext *converter;
  AVPacket *packet;
  AVFrame *frame;
  int decoded; // the number of the frame that is held
};

static bool check(const Decoder *decoder, int result, Error *error) {
  return result >= 0 || REJECT(error, "%s: cannot read it as a picture or video: %s", decoder->path,
                               av_err2str(result));
}

static void stop(Decoder *decoder) {
  avcodec_free_context(&decoder->codec);
  avformat_close_input(&decoder->container);
  decoder->decoded = 0;
}

static bool open_codec(Decoder *decoder, const AVCodec *codec, Error *error) {
  // FFmpeg's own VP9 decoder drops the alpha.
  if (codec->id == AV_CODEC_ID_VP9 && av_dict_get(decoder->stream->metadata, "alpha_mode", NULL, 0))
    codec = avcodec_find_decoder_by_name("libvpx-vp9");
  if (!codec) return check(decoder, AVERROR_DECODER_NOT_FOUND, error);
  decoder->codec = avcodec_alloc_context3(codec);
  if (!decoder->codec) return FAIL(error, "out of memory");
  decoder->codec->max_pixels = (int64_t)MAX_IMAGE_SIDE * MAX_IMAGE_SIDE;
  decoder->codec->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
  return check(decoder, avcodec_parameters_to_context(decoder->codec, decoder->stream->codecpar),
               error) &&
         check(decoder, avcodec_open2(decoder->codec, codec, NULL), error);
}

// Seeking is not exact in every container, so an earlier frame is reached from the start.
static bool restart(Decoder *decoder, Error *error) {
  stop(decoder);
  char address[PATH_CAPACITY + 8];
  snprintf(address, sizeof address, "file:%s", decoder->path);
  AVDictionary *options = NULL;
  const bool ok =
      check(decoder, av_dict_parse_string(&options, OPTIONS, "=", ";", 0), error) &&
      check(decoder, avformat_open_input(&decoder->container, address, NULL, &options), error);
  av_dict_free(&options);
  if (!ok) return false;
  // Streams that the header does not list are found by reading on.
  if (!decoder->container->nb_streams) avformat_find_stream_info(decoder->container, NULL);
  const AVCodec *codec = NULL;
  const int index = av_find_best_stream(decoder->container, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
  if (!check(decoder, index, error)) return false;
  decoder->stream = decoder->container->streams[index];
  return open_codec(decoder, codec, error);
}

Decoder *decoder_open(const char *path, Error *error) {
  av_log_set_level(AV_LOG_QUIET);
  if (!file_is_readable(path, error)) return NULL;
  Decoder *decoder = memory_zeroed(1, sizeof *decoder, error);
  if (!decoder) return NULL;
  snprintf(decoder->path, sizeof decoder->path, "%s", path);
  decoder->packet = av_packet_alloc();
  decoder->frame = av_frame_alloc();
  if (((decoder->packet && decoder->frame) || FAIL(error, "out of memory")) &&
      restart(decoder, error))
    return decoder;
  decoder_close(decoder);
  return NULL;
}

void decoder_close(Decoder *decoder) {
  if (!decoder) return;
  stop(decoder);
  sws_freeContext(decoder->converter);
  av_packet_free(&decoder->packet);
  av_frame_free(&decoder->frame);
  free(decoder);
}

static int next_packet(Decoder *decoder) {
  int result;
  do {
    av_packet_unref(decoder->packet);
    result = av_read_frame(decoder->container, decoder->packet);
  } while (result >= 0 && decoder->packet->stream_index != decoder->stream->index);
  return result;
}

bool decoder_measure(Decoder *decoder, int *frame_count, double *fps, Error *error) {
  if (!check(decoder, avformat_find_stream_info(decoder->container, NULL), error)) return false;
  *fps = av_q2d(av_guess_frame_rate(decoder->container, decoder->stream, NULL));
  *frame_count = 0;
  while (next_packet(decoder) >= 0) *frame_count += !(decoder->packet->flags & AV_PKT_FLAG_DISCARD);
  return restart(decoder, error);
}

static bool next_frame(Decoder *decoder, Error *error) {
  int result;
  while ((result = avcodec_receive_frame(decoder->codec, decoder->frame)) == AVERROR(EAGAIN)) {
    result = next_packet(decoder);
    if (result >= 0 || result == AVERROR_EOF)
      result = avcodec_send_packet(decoder->codec, result >= 0 ? decoder->packet : NULL);
    if (result < 0) break;
  }
  decoder->decoded++;
  return check(decoder, result, error) && !interrupted(error);
}

// The scaler would clip them to 1.
static void copy_floats(const AVFrame *frame, const AVPixFmtDescriptor *layout, Image *image) {
  for (int row = 0; row < frame->height; row++)
    for (int channel = 0; channel < 4; channel++) {
      const bool full = channel == 3 && layout->nb_components < 4;
      const int plane = layout->comp[layout->nb_components < 3 || full ? 0 : channel].plane;
      const float *from = (const float *)(frame->data[plane] + row * (long)frame->linesize[plane]);
      float *to = (float *)(image->pixels + row * image->row_bytes) + channel;
      for (size_t x = 0; x < (size_t)frame->width; x++) to[4 * x] = full ? 1 : from[x];
    }
}

static bool scale_codes(Decoder *decoder, Image *image, Error *error) {
  const AVFrame *frame = decoder->frame;
  const int unit = 1 << 16;
  decoder->converter = sws_getCachedContext(
      decoder->converter, frame->width, frame->height, frame->format, frame->width, frame->height,
      image->format.depth_bits == 8 ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGBA64,
      SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, NULL, NULL, NULL);
  if (!decoder->converter) return check(decoder, AVERROR_PATCHWELCOME, error);
  // Players take untagged video to be BT.709 from 720 lines up.
  const bool untagged = frame->colorspace == AVCOL_SPC_UNSPECIFIED;
  const int *matrix = sws_getCoefficients(
      untagged && frame->height >= 720 ? SWS_CS_ITU709 : (int)frame->colorspace);
  sws_setColorspaceDetails(decoder->converter, matrix, frame->color_range == AVCOL_RANGE_JPEG,
                           matrix, 1, 0, unit, unit);
  return check(decoder,
               sws_scale(decoder->converter, (const uint8_t *const *)frame->data, frame->linesize,
                         0, frame->height, (uint8_t *[4]){image->pixels},
                         (int[4]){(int)image->row_bytes}),
               error);
}

bool decoder_read(Decoder *decoder, int frame, Image *image, Error *error) {
  if ((frame < decoder->decoded || !decoder->codec) && !restart(decoder, error)) return false;
  while (decoder->decoded < frame)
    if (!next_frame(decoder, error)) {
      stop(decoder);
      return false;
    }
  const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(decoder->frame->format);
  const bool floats = layout->flags & AV_PIX_FMT_FLAG_FLOAT;
  if (floats && layout->comp[0].depth != 32) return check(decoder, AVERROR_PATCHWELCOME, error);
  const PixelFormat format = {.depth_bits = floats                      ? 32
                                            : layout->comp[0].depth > 8 ? 16
                                                                        : 8,
                              .alpha = !(layout->flags & AV_PIX_FMT_FLAG_ALPHA) ? ALPHA_NONE
                                       : floats ? ALPHA_PREMULTIPLIED
                                                : ALPHA_STRAIGHT};
  if (!image_allocate(image, decoder->path, decoder->frame->width, decoder->frame->height, format,
                      error))
    return false;
  if (floats) copy_floats(decoder->frame, layout, image);
  return floats || scale_codes(decoder, image, error);
}
