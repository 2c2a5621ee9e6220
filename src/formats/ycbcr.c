// Not FFmpeg's scaler, whose plain average of the colours dulls a flame's edges.
#include "base/memory.h"
#include "formats/pixels.h"
#include "formats/video.h"

#include <libavutil/pixdesc.h>
#include <stdlib.h>

enum { Y, CB, CR, ALPHA };

static float luma_of(float red, float green, float blue) {
  return 0.2126f * red + 0.7152f * green + 0.0722f * blue;
}

// One row as four planes: luma and alpha from 0 to 1, and chroma about 0.
static void load_row(const Image *image, int row, size_t width, float *restrict to) {
  const unsigned char *bytes =
      image->pixels + (row < image->height_px ? row : image->height_px - 1) * image->row_bytes;
  const uint16_t *words = (const uint16_t *)bytes;
  const size_t used = (size_t)image->width_px;
  if (image->format.depth_bits == 8)
    for (size_t x = 0; x < used; x++)
      for (size_t channel = 0; channel < 4; channel++)
        to[channel * width + x] = (float)bytes[4 * x + channel] * (1 / 255.0f);
  else
    for (size_t x = 0; x < used; x++)
      for (size_t channel = 0; channel < 4; channel++)
        to[channel * width + x] = (float)words[4 * x + channel] * (1 / 65535.0f);
  for (size_t x = used; x < width; x++)
    for (size_t channel = 0; channel < 4; channel++)
      to[channel * width + x] = to[channel * width + x - 1];
  for (size_t x = 0; x < width; x++) {
    const float red = to[x], blue = to[2 * width + x];
    const float luma = luma_of(red, to[width + x], blue);
    to[Y * width + x] = luma;
    to[CB * width + x] = (blue - luma) * (1 / 1.8556f);
    to[CR * width + x] = (red - luma) * (1 / 1.5748f);
  }
}

// Adds to `sum` the chroma that a player shows, once it has clipped R, G and B.
static void add_shown(float luma, const float chroma[2], float weight, float sum[2]) {
  const float red = unit(luma + 1.5748f * chroma[1]), blue = unit(luma + 1.8556f * chroma[0]);
  const float shown = luma_of(red, unit(luma - 0.1873f * chroma[0] - 0.4681f * chroma[1]), blue);
  sum[0] += weight * (blue - shown) * (1 / 1.8556f);
  sum[1] += weight * (red - shown) * (1 / 1.5748f);
}

// Four pixels share a colour, which follows those that show the most: the dark beside a flame would
// wash out its edge. It also makes up for what clipping takes from a saturated one.
static void share_chroma(const float *upper, const float *lower, size_t width, float chroma[2]) {
  const float *const pixels[4] = {upper, upper + 1, lower, lower + 1};
  float weights[4], wanted[2] = {0}, total = 1e-9f, contrast = 0;
  for (int corner = 0; corner < 4; corner++) {
    total += weights[corner] = (pixels[corner][Y] + 0.02f) * pixels[corner][ALPHA * width];
    contrast += fabsf(pixels[corner][Y] - upper[Y]);
    for (size_t part = 0; part < 2; part++)
      wanted[part] += weights[corner] * pixels[corner][(CB + part) * width];
  }
  for (int part = 0; part < 2; part++) chroma[part] = wanted[part] / total;
  for (int round = 0; contrast > 0.03f && round < 2; round++) {
    float shown[2] = {0};
    for (int corner = 0; corner < 4; corner++)
      add_shown(pixels[corner][Y], chroma, weights[corner], shown);
    for (int part = 0; part < 2; part++)
      chroma[part] = unit(chroma[part] + (wanted[part] - shown[part]) / total + 0.5f) - 0.5f;
  }
}

// Two rows of chroma become one of half the width, in place.
static void halve_chroma(float *upper, const float *lower, size_t width) {
  for (size_t x = 0; x < width; x += 2) {
    float chroma[2];
    share_chroma(upper + x, lower + x, width, chroma);
    upper[CB * width + x / 2] = chroma[0];
    upper[CR * width + x / 2] = chroma[1];
  }
}

// Encoders smooth a fine random dither away, and 8 bits then show as bands in dark smoke. A regular
// one two codes wide costs them little, and survives. It spares black and what is bright.
static void dither(float *values, size_t count, int row) {
  static const float BAYER[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
  const float *pattern = BAYER[row % 4];
  for (size_t x = 0; x < count; x++) {
    const float rising = values[x], falling = (0.6f - rising) / 32,
                least = rising < falling ? rising : falling;
    values[x] += (pattern[x % 4] - 7.5f) / 8 *
                 (least < 0            ? 0
                  : least < 1 / 219.0f ? least
                                       : 1 / 219.0f);
  }
}

static void store_plane(const float *from, size_t count, int plane, int row, int depth,
                        AVFrame *frame) {
  const float step = (float)(1 << (depth - 8));
  const float gain = plane == ALPHA ? 256 * step - 1 : (plane == Y ? 219.0f : 224.0f) * step;
  const float offset = 0.5f + (plane == ALPHA ? 0 : (plane == Y ? 16.0f : 128.0f) * step);
  unsigned char *to = frame->data[plane] + row * (long)frame->linesize[plane];
  if (depth == 8)
    for (size_t x = 0; x < count; x++) to[x] = (unsigned char)(from[x] * gain + offset);
  else
    for (size_t x = 0; x < count; x++) ((uint16_t *)to)[x] = (uint16_t)(from[x] * gain + offset);
}

bool ycbcr_fill(const Image *image, AVFrame *frame, Error *error) {
  const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
  const size_t width = (size_t)frame->width;
  const int halved = layout->log2_chroma_h, depth = layout->comp[0].depth;
  float *rows = memory_zeroed(8 * width, sizeof(float), error);
  for (int row = 0; rows && row < frame->height; row++) {
    float *own = rows + (size_t)(row & halved) * 4 * width;
    load_row(image, row, width, own);
    if (row & halved) halve_chroma(rows, own, width);
    for (int plane = CB; (row & halved) == halved && plane <= CR; plane++)
      store_plane(rows + plane * width, width >> halved, plane, row >> halved, depth, frame);
    for (int plane = Y; plane < layout->nb_components; plane += ALPHA) {
      if (depth == 8) dither(own + plane * width, width, row);
      store_plane(own + plane * width, width, plane, row, depth, frame);
    }
  }
  free(rows);
  return !error->status;
}
