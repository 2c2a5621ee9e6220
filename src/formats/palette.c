// Splits the frame's colours into 256 boxes, always the one with the most error, and diffuses what
// is left over.
#include "base/memory.h"
#include "formats/video.h"

#include <stdlib.h>

// Colours are binned by their square roots, as fire has long, dark gradients.
enum { LEVELS = 64, BINS = LEVELS * LEVELS * LEVELS, COLOURS = 256 };

typedef struct {
  double count, sum[3];
} Bin;

typedef struct {
  int first, count, axis;
  double mean[3], error;
} Box;

typedef struct {
  Bin bins[BINS];
  int16_t nearest[BINS]; // 1 more than a colour's index, once known
  int level[256], box_count;
  Box boxes[COLOURS];
  unsigned char colours[COLOURS][3];
} Quantiser;

static int bin_of(const Quantiser *quantiser, int red, int green, int blue) {
  return (quantiser->level[red] * LEVELS + quantiser->level[green]) * LEVELS +
         quantiser->level[blue];
}

static Box measure(const Bin *bins, int first, int count) {
  Box box = {.first = first, .count = count};
  for (int axis = 0; axis < 3; axis++) {
    double weight = 0, sum = 0, squares = 0;
    for (const Bin *bin = bins + first; bin < bins + first + count; bin++) {
      weight += bin->count;
      sum += bin->sum[axis];
      squares += bin->sum[axis] * bin->sum[axis] / bin->count;
    }
    box.mean[axis] = sum / weight;
    const double error = squares - sum * sum / weight;
    if (error > box.error + 1e-3) box.error = error, box.axis = axis;
  }
  return box;
}

static bool split_worst(Quantiser *quantiser) {
  Box *worst = quantiser->boxes;
  for (Box *box = worst; box < quantiser->boxes + quantiser->box_count; box++)
    if (box->error > worst->error) worst = box;
  Bin *bins = quantiser->bins + worst->first;
  int below = 0;
  for (int index = 0; index < worst->count; index++) {
    const Bin bin = bins[index];
    if (bin.sum[worst->axis] > worst->mean[worst->axis] * bin.count) continue;
    bins[index] = bins[below];
    bins[below++] = bin;
  }
  if (below == 0 || below == worst->count) return false;
  quantiser->boxes[quantiser->box_count++] =
      measure(quantiser->bins, worst->first + below, worst->count - below);
  *worst = measure(quantiser->bins, worst->first, below);
  return true;
}

static void choose_colours(Quantiser *quantiser, const Image *image) {
  for (int code = 0; code < 256; code++)
    quantiser->level[code] = code < 16 ? code : (int)(3.95 * sqrt(code) + 0.3);
  for (int row = 0; row < image->height_px; row++)
    for (size_t x = 0; x < (size_t)image->width_px; x++) {
      const unsigned char *pixel = image->pixels + row * image->row_bytes + 4 * x;
      Bin *bin = &quantiser->bins[bin_of(quantiser, pixel[0], pixel[1], pixel[2])];
      bin->count++;
      for (int axis = 0; axis < 3; axis++) bin->sum[axis] += pixel[axis];
    }
  int used = 0;
  for (int index = 0; index < BINS; index++)
    if (quantiser->bins[index].count) quantiser->bins[used++] = quantiser->bins[index];
  quantiser->boxes[quantiser->box_count++] = measure(quantiser->bins, 0, used);
  while (quantiser->box_count < COLOURS && split_worst(quantiser)) continue;
  for (int index = 0; index < quantiser->box_count; index++)
    for (int axis = 0; axis < 3; axis++)
      quantiser->colours[index][axis] = (unsigned char)lround(quantiser->boxes[index].mean[axis]);
}

static int nearest_colour(Quantiser *quantiser, const int wanted[3]) {
  int16_t *known = &quantiser->nearest[bin_of(quantiser, wanted[0], wanted[1], wanted[2])];
  if (*known) return *known - 1;
  for (int index = 0, least = INT32_MAX; index < quantiser->box_count; index++) {
    int distance = 0;
    for (int axis = 0; axis < 3; axis++)
      distance += (wanted[axis] - quantiser->colours[index][axis]) *
                  (wanted[axis] - quantiser->colours[index][axis]);
    if (distance < least) least = distance, *known = (int16_t)(index + 1);
  }
  return *known - 1;
}

// Sierra's lightest filter. `carried` holds each column's error, in quarters, after a spare.
static void map_row(Quantiser *quantiser, const unsigned char *from, int width, int (*carried)[3],
                    unsigned char *to) {
  int left[3] = {0};
  for (int x = 0; x < width; x++, from += 4) {
    int wanted[3];
    for (int axis = 0; axis < 3; axis++) {
      const int code = from[axis] + (2 * left[axis] + carried[x + 1][axis]) / 4;
      wanted[axis] = code < 0 ? 0 : code > 255 ? 255 : code;
    }
    to[x] = (unsigned char)nearest_colour(quantiser, wanted);
    for (int axis = 0; axis < 3; axis++) {
      carried[x + 1][axis] = left[axis] = wanted[axis] - quantiser->colours[to[x]][axis];
      carried[x][axis] += x ? left[axis] : 0;
    }
  }
}

bool palette_fill(const Image *image, AVFrame *frame, Error *error) {
  Quantiser *quantiser = memory_zeroed(1, sizeof *quantiser, error);
  int(*carried)[3] = memory_zeroed((size_t)image->width_px + 1, sizeof *carried, error);
  if (quantiser && carried) {
    choose_colours(quantiser, image);
    for (int row = 0; row < image->height_px; row++)
      map_row(quantiser, image->pixels + row * image->row_bytes, image->width_px, carried,
              frame->data[0] + row * (long)frame->linesize[0]);
    for (int index = 0; index < COLOURS; index++) {
      const unsigned char *colour = quantiser->colours[index];
      ((uint32_t *)frame->data[1])[index] =
          0xffu << 24 | (uint32_t)(colour[0] << 16 | colour[1] << 8 | colour[2]);
    }
  }
  free(quantiser);
  free(carried);
  return !error->status;
}
