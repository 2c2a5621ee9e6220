#include "formats/video.h"

#include "base/memory.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>

// Matroska's own checksums would cover the stamp, which is completed last.
static const char CONTAINER_OPTIONS[] =
    "movflags=+faststart+write_colr,write_crc32=0,fflags=+bitexact";

struct Video {
  const Recipe *recipe;
  const Draft *draft;
  double fps;
  char comment[128];
  // The rest waits for the first frame.
  AVFormatContext *container;
  AVCodecContext *encoder;
  AVFrame *frame;
  AVPacket *packet;
};

static bool check(const Video *video, int result, Error *error) {
  return result >= 0 || FAIL(error, "cannot write %s: %s", video->draft->path, av_err2str(result));
}

static bool is_rgb(const AVFrame *frame) {
  return av_pix_fmt_desc_get(frame->format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

// Halved chroma needs even dimensions.
static int padded_side(const Video *video, int side_px) {
  const int least_px = video->recipe->least_side_px;
  return side_px < least_px ? least_px : least_px > 1 ? side_px + side_px % 2 : side_px;
}

static bool open_encoder(Video *video, const Image *image, Error *error) {
  const AVCodec *codec = avcodec_find_encoder_by_name(video->recipe->encoder);
  if (!codec)
    return FAIL(error, "cannot write %s: this FFmpeg was built without %s", video->draft->path,
                video->recipe->encoder);
  AVCodecContext *encoder = video->encoder = avcodec_alloc_context3(codec);
  AVFrame *frame = video->frame = av_frame_alloc();
  video->packet = av_packet_alloc();
  if (!encoder || !frame || !video->packet) return FAIL(error, "out of memory");
  frame->width = encoder->width = padded_side(video, image->width_px);
  frame->height = encoder->height = padded_side(video, image->height_px);
  frame->format = encoder->pix_fmt =
      video->recipe->pixels[image->format.depth_bits > 8][image->format.alpha != ALPHA_NONE];
  frame->color_primaries = encoder->color_primaries = AVCOL_PRI_BT709;
  frame->color_trc = encoder->color_trc = AVCOL_TRC_BT709;
  frame->colorspace = encoder->colorspace = is_rgb(frame) ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
  frame->color_range = encoder->color_range = is_rgb(frame) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  frame->chroma_location = encoder->chroma_sample_location = AVCHROMA_LOC_CENTER;
  frame->pts = -1;
  encoder->framerate = av_d2q(video->fps, 100000);
  encoder->time_base = av_inv_q(encoder->framerate);

  AVDictionary *options = NULL;
  const bool ok =
      check(video, av_dict_parse_string(&options, video->recipe->options, "=", ",", 0), error) &&
      check(video, av_dict_set(&options, "flags", "+global_header", AV_DICT_APPEND), error) &&
      check(video, avcodec_open2(encoder, codec, &options), error) &&
      check(video, av_frame_get_buffer(frame, 0), error);
  av_dict_free(&options);
  frame->quality = encoder->global_quality;
  return ok;
}

static bool open_container(Video *video, Error *error) {
  char address[sizeof video->draft->hidden_path +
               8]; // the scheme keeps a path from being read as a URL
  snprintf(address, sizeof address, "file:%s", video->draft->hidden_path);
  const AVOutputFormat *kind = av_guess_format(NULL, path_extension(video->draft->path), NULL);
  if (!check(video, avformat_alloc_output_context2(&video->container, kind, NULL, address), error))
    return false;
  AVStream *stream = avformat_new_stream(video->container, NULL);
  if (!stream) return FAIL(error, "out of memory");
  stream->time_base = video->encoder->time_base;
  stream->avg_frame_rate = video->encoder->framerate;
  AVDictionary *options = NULL;
  bool ok =
      check(video, av_dict_set(&video->container->metadata, "comment", video->comment, 0), error) &&
      check(video, av_dict_parse_string(&options, CONTAINER_OPTIONS, "=", ",", 0), error) &&
      check(video, avcodec_parameters_from_context(stream->codecpar, video->encoder), error);
  // Apple's players know H.265 only by this name.
  if (stream->codecpar->codec_id == AV_CODEC_ID_HEVC)
    stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
  ok = ok && check(video, avio_open(&video->container->pb, address, AVIO_FLAG_WRITE), error) &&
       check(video, avformat_write_header(video->container, &options), error);
  av_dict_free(&options);
  return ok;
}

// A NULL frame drains the encoder.
static bool encode(Video *video, const AVFrame *frame, Error *error) {
  int result = avcodec_send_frame(video->encoder, frame);
  while (result >= 0 && (result = avcodec_receive_packet(video->encoder, video->packet)) >= 0) {
    if (interrupted(error)) return false;
    video->packet->duration = 1;
    av_packet_rescale_ts(video->packet, video->encoder->time_base,
                         video->container->streams[0]->time_base);
    result = av_interleaved_write_frame(video->container, video->packet);
  }
  return result == AVERROR(EAGAIN) || result == AVERROR_EOF || check(video, result, error);
}

// FFmpeg gives a GIF no comment, so one takes the place of the closing byte.
static void end_gif(const Video *video) {
  AVIOContext *file = video->container->pb;
  avio_seek(file, -1, SEEK_CUR);
  avio_printf(file, "!\xfe%c%s%c;", (int)strlen(video->comment), video->comment, 0);
}

void video_close(Video *video, Error *error) {
  if (!error->status && (video->container || FAIL(error, "%s has no frames", video->draft->path)) &&
      encode(video, NULL, error) && check(video, av_write_trailer(video->container), error)) {
    if (video->encoder->codec_id == AV_CODEC_ID_GIF) end_gif(video);
    avio_flush(video->container->pb);
    check(video, video->container->pb->error, error);
  }
  if (video->container) check(video, avio_closep(&video->container->pb), error);
  avformat_free_context(video->container);
  avcodec_free_context(&video->encoder);
  av_frame_free(&video->frame);
  av_packet_free(&video->packet);
  free(video);
}

Video *video_open(const Recipe *recipe, Draft *draft, double fps, Error *error) {
  av_log_set_level(AV_LOG_QUIET);
  Video *video = memory_zeroed(1, sizeof *video, error);
  if (!video) return NULL;
  *video = (Video){.recipe = recipe, .draft = draft, .fps = fps};
  snprintf(video->comment, sizeof video->comment, SOFTWARE_MARK "%s%s", draft->stamp ? ", " : "",
           draft->stamp ? draft->stamp : "");
  return video;
}

static void rgb_fill(const Image *image, AVFrame *frame) {
  const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
  for (int row = 0; row < frame->height; row++)
    for (int channel = 0; channel < layout->nb_components; channel++) {
      const AVComponentDescriptor *place = &layout->comp[channel];
      const unsigned char *from = image->pixels + row * image->row_bytes;
      unsigned char *to =
          frame->data[place->plane] + row * (long)frame->linesize[place->plane] + place->offset;
      for (size_t x = 0; x < (size_t)frame->width; x++)
        if (place->depth == 8)
          to[4 * x] = from[4 * x + channel];
        else
          ((uint16_t *)to)[x] = ((const uint16_t *)from)[4 * x + channel];
    }
}

bool video_add_frame(Video *video, const Image *image, Error *error) {
  if (!video->container && !(open_encoder(video, image, error) && open_container(video, error)))
    return false;
  AVFrame *frame = video->frame;
  frame->pts++;
  if (!check(video, av_frame_make_writable(frame), error)) return false;
  if (frame->format == AV_PIX_FMT_PAL8)
    palette_fill(image, frame, error);
  else if (is_rgb(frame))
    rgb_fill(image, frame);
  else
    ycbcr_fill(image, frame, error);
  return !error->status && encode(video, frame, error);
}
