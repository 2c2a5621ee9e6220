#include "formats/flipbook.h"

#include "base/text.h"

#include <stdlib.h>

static int cell_px(const Flipbook *flipbook, int axis) {
  return flipbook->size_px[axis] + 2 * flipbook->padding_px;
}

bool flipbook_plan(Flipbook *flipbook, const char *path, const Scene *scene, int count,
                   Error *error) {
  const OutputSettings *settings = &scene->output;
  const int columns =
      settings->flipbook_columns > 0 ? settings->flipbook_columns : (int)ceil(sqrt(count));
  *flipbook = (Flipbook){.count = count,
                         .columns = columns,
                         .rows = (count + columns - 1) / columns,
                         .size_px = {scene->size_px[0], scene->size_px[1]},
                         .padding_px = settings->flipbook_padding_px,
                         .fps = scene->fps,
                         .loops = settings->loop_frames > 0};
  const long long width = 1LL * columns * cell_px(flipbook, 0),
                  height = 1LL * flipbook->rows * cell_px(flipbook, 1);
  return (width <= MAX_IMAGE_SIDE && height <= MAX_IMAGE_SIDE) ||
         REJECT(error,
                "%s: an atlas of %d by %d frames would be %lldx%lld, past the limit of %d a side; "
                "use smaller or fewer frames",
                path, columns, flipbook->rows, width, height, MAX_IMAGE_SIDE);
}

static int clamped(int index, int count) {
  return index < 0 ? 0 : index < count ? index : count - 1;
}

static bool place(const Flipbook *flipbook, const Image *frame, Image *atlas, Error *error) {
  const size_t pixel_bytes = (size_t)frame->format.depth_bits / 2;
  const int width = cell_px(flipbook, 0), height = cell_px(flipbook, 1),
            padding = flipbook->padding_px;
  if (!atlas->pixels) {
    if (!image_allocate(atlas, "the atlas", 1LL * flipbook->columns * width,
                        1LL * flipbook->rows * height, frame->format, error))
      return false;
    memset(atlas->pixels, 0, atlas->row_bytes * (size_t)atlas->height_px);
  }
  const size_t left = (size_t)(flipbook->added % flipbook->columns) * width,
               top = (size_t)(flipbook->added / flipbook->columns) * height;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      memcpy(atlas->pixels + (top + y) * atlas->row_bytes + (left + x) * pixel_bytes,
             frame->pixels + clamped(y - padding, frame->height_px) * frame->row_bytes +
                 clamped(x - padding, frame->width_px) * pixel_bytes,
             pixel_bytes);
  return true;
}

static float *motion_at(const Flipbook *flipbook, int x, int y) {
  return (float *)(flipbook->motion.pixels + y * flipbook->motion.row_bytes) + 4 * (size_t)x;
}

// From pixels a frame to frame widths and heights a cell.
static void rescale_motion(Flipbook *flipbook, int step) {
  for (int y = 0; y < flipbook->motion.height_px; y++)
    for (int x = 0; x < flipbook->motion.width_px; x++)
      for (int axis = 0; axis < 2; axis++) {
        float *shift = motion_at(flipbook, x, y) + axis;
        *shift = isfinite(*shift) ? *shift * (float)step / (float)flipbook->size_px[axis] : 0;
        flipbook->greatest_motion = fmaxf(flipbook->greatest_motion, fabsf(*shift));
      }
}

bool flipbook_add(Flipbook *flipbook, const Image *colour, const Image *motion, int step,
                  Error *error) {
  if (!place(flipbook, colour, &flipbook->colour, error) ||
      (motion && !place(flipbook, motion, &flipbook->motion, error)))
    return false;
  if (++flipbook->added < flipbook->count) return true;
  flipbook->fps /= step;
  rescale_motion(flipbook, step);
  return true;
}

bool flipbook_motion_codes(const Flipbook *flipbook, Image *codes, Error *error) {
  const PixelFormat format = {.depth_bits = 16, .alpha = ALPHA_NONE};
  if (!image_allocate(codes, "the atlas", flipbook->motion.width_px, flipbook->motion.height_px,
                      format, error))
    return false;
  const float gain = 0.5f / fmaxf(flipbook->greatest_motion, 1e-9f);
  for (int y = 0; y < codes->height_px; y++)
    for (int x = 0; x < codes->width_px; x++) {
      uint16_t *to = (uint16_t *)(codes->pixels + y * codes->row_bytes) + 4 * (size_t)x;
      for (int axis = 0; axis < 2; axis++)
        to[axis] = (uint16_t)(65535 * (0.5f + gain * motion_at(flipbook, x, y)[axis]) + 0.5f);
      to[2] = to[3] = 0;
    }
  return true;
}

void flipbook_describe(const Flipbook *flipbook, const char *image_name, const char *motion_name,
                       const Draft *draft) {
  static const char *const alphas[] = {"none", "premultiplied", "straight"};
  FILE *stream = draft->stream;
  fprintf(stream, "{\n  \"software\": \"" SOFTWARE_MARK "\",\n  \"stamp\": \"%s\",\n  \"image\": ",
          draft->stamp ? draft->stamp : "");
  text_print_quoted(stream, image_name);
  fprintf(stream,
          ",\n  \"size\": [%d, %d],\n  \"alpha\": \"%s\",\n  \"frames\": %d,\n  \"fps\": %.9g,\n  "
          "\"loop\": %s,\n"
          "  \"columns\": %d,\n  \"rows\": %d,\n  \"frame_size\": [%d, %d],\n  \"padding\": %d,\n  "
          "\"motion\": ",
          flipbook->colour.width_px, flipbook->colour.height_px,
          alphas[flipbook->colour.format.alpha], flipbook->count, flipbook->fps,
          flipbook->loops ? "true" : "false", flipbook->columns, flipbook->rows,
          flipbook->size_px[0], flipbook->size_px[1], flipbook->padding_px);
  if (flipbook->motion.pixels) {
    fputs("{\"image\": ", stream);
    text_print_quoted(stream, motion_name);
    fprintf(stream, ", \"scale\": %.9g}", flipbook->greatest_motion);
  } else {
    fputs("null", stream);
  }
  fputs(",\n  \"rectangles\": [", stream);
  for (int index = 0; index < flipbook->count; index++)
    fprintf(stream, "%s\n    [%d, %d, %d, %d]", index ? "," : "",
            index % flipbook->columns * cell_px(flipbook, 0) + flipbook->padding_px,
            index / flipbook->columns * cell_px(flipbook, 1) + flipbook->padding_px,
            flipbook->size_px[0], flipbook->size_px[1]);
  fputs("\n  ]\n}\n", stream);
}

void flipbook_release(Flipbook *flipbook) {
  free(flipbook->colour.pixels);
  free(flipbook->motion.pixels);
  flipbook->colour.pixels = flipbook->motion.pixels = NULL;
}
