#include "base/memory.h"
#include "formats/decoder.h"
#include "formats/exr.h"
#include "formats/exr_quiet.h"

#include <stdlib.h>

// Known by the x of their red.
static const struct {
  float red_x, to_rec709[3][3];
} GAMUTS[] = {{0.713f,
               {{1.705051f, -0.621792f, -0.083259f},
                {-0.130256f, 1.140805f, -0.010548f},
                {-0.024003f, -0.128969f, 1.152972f}}}, // ACEScg
              {0.7347f,
               {{2.521686f, -1.134131f, -0.387555f},
                {-0.276480f, 1.372719f, -0.096239f},
                {-0.015378f, -0.152975f, 1.168353f}}}, // ACES2065-1
              {0.708f,
               {{1.660491f, -0.587641f, -0.072850f},
                {-0.124550f, 1.132900f, -0.008349f},
                {-0.018151f, -0.100579f, 1.118730f}}}}; // Rec. 2020

typedef struct {
  exr_context_t file;
  exr_attr_box2i_t data, display;
  int sources[4]; // the file's channel for each of the image's, or -1
  bool is_colour;
  exr_decode_pipeline_t decoding;
} Reader;

// Blender puts the name of a view layer first.
static int find_channel(const exr_attr_chlist_t *list, const char *name, const char *ending) {
  for (int exact = 1; exact >= 0; exact--)
    for (int index = 0; index < list->num_channels; index++) {
      const char *own = list->entries[index].name.str;
      if (exact ? strcmp(own, name) == 0
                : strlen(own) >= strlen(ending) &&
                      strcasecmp(own + strlen(own) - strlen(ending), ending) == 0)
        return index;
    }
  return -1;
}

static void choose_channels(Reader *reader, const exr_attr_chlist_t *list, ExrPart part) {
  static const char *const colours[4][2] = {
      {"R", "Combined.R"}, {"G", "Combined.G"}, {"B", "Combined.B"}, {"A", "Combined.A"}};
  int *sources = reader->sources;
  for (int channel = 0; channel < 4; channel++)
    sources[channel] =
        part == EXR_MOTION ? -1 : find_channel(list, colours[channel][0], colours[channel][1]);
  if (part == EXR_MOTION) {
    sources[0] = find_channel(list, "motion.X", ".motion.X");
    sources[1] = find_channel(list, "motion.Y", ".motion.Y");
    return;
  }
  const int depth = find_channel(list, "Z", "Depth.Z"),
            grey = find_channel(list, "Y", "Combined.Y");
  const int lone = list->num_channels == 1           ? 0
                   : depth >= 0 && part == EXR_DEPTH ? depth
                   : sources[0] >= 0                 ? -1
                   : grey >= 0                       ? grey
                                                     : depth;
  if (lone >= 0) sources[0] = sources[1] = sources[2] = lone;
  if (lone == sources[3]) sources[3] = -1;
  reader->is_colour = lone < 0 && part == EXR_COLOUR;
}

static void place_chunk(const Reader *reader, const float *planes, int64_t left, int64_t top,
                        Image *image) {
  const int64_t width = reader->decoding.chunk.width, height = reader->decoding.chunk.height;
  left -= reader->display.min.x;
  top -= reader->display.min.y;
  for (int channel = 0; channel < 4; channel++)
    for (int64_t y = top < 0 ? -top : 0;
         reader->sources[channel] >= 0 && y < height && top + y < image->height_px; y++) {
      const float *from = planes + (reader->sources[channel] * height + y) * width;
      float *to = (float *)(image->pixels + (top + y) * image->row_bytes);
      for (int64_t x = left < 0 ? -left : 0; x < width && left + x < image->width_px; x++)
        to[4 * (left + x) + channel] = from[x];
    }
}

// Every channel is decoded, as the library's quick paths take it that all are wanted.
static bool read_chunk(Reader *reader, const exr_chunk_info_t *chunk, int64_t left, int64_t top,
                       Image *image) {
  exr_decode_pipeline_t *decoding = &reader->decoding;
  if ((decoding->channels ? exr_decoding_update : exr_decoding_initialize)(reader->file, 0, chunk,
                                                                           decoding))
    return false;
  const size_t area = (size_t)chunk->width * (size_t)chunk->height;
  float *planes = calloc(area * (size_t)decoding->channel_count, sizeof(float));
  for (int index = 0; planes && index < decoding->channel_count; index++) {
    exr_coding_channel_info_t *channel = &decoding->channels[index];
    channel->decode_to_ptr = (uint8_t *)(planes + index * area);
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_pixel_stride = channel->user_bytes_per_element = sizeof(float);
    channel->user_line_stride = chunk->width * (int)sizeof(float);
  }
  const bool ok = planes && !exr_decoding_choose_default_routines(reader->file, 0, decoding) &&
                  !exr_decoding_run(reader->file, 0, decoding);
  if (ok) place_chunk(reader, planes, left, top, image);
  free(planes);
  return ok;
}

static bool read_chunks(Reader *reader, bool tiled, Image *image) {
  const exr_attr_box2i_t data = reader->data;
  int32_t width = data.max.x - data.min.x + 1, height = 0;
  bool ok = !(tiled ? exr_get_tile_sizes(reader->file, 0, 0, 0, &width, &height)
                    : exr_get_scanlines_per_chunk(reader->file, 0, &height));
  memset(image->pixels, 0, image->row_bytes * (size_t)image->height_px);
  for (int64_t top = data.min.y, down = 0; ok && top <= data.max.y; top += height, down++)
    for (int64_t left = data.min.x, across = 0; ok && left <= data.max.x; left += width, across++) {
      exr_chunk_info_t chunk;
      ok = !(tiled ? exr_read_tile_chunk_info(reader->file, 0, (int)across, (int)down, 0, 0, &chunk)
                   : exr_read_scanline_chunk_info(reader->file, 0, (int)top, &chunk)) &&
           read_chunk(reader, &chunk, left, top, image);
    }
  exr_decoding_destroy(reader->file, &reader->decoding);
  return ok;
}

static void finish_pixels(const Reader *reader, Image *image) {
  exr_attr_chromaticities_t primaries = {0};
  const float(*matrix)[3] = NULL;
  if (reader->is_colour) exr_attr_get_chromaticities(reader->file, 0, "chromaticities", &primaries);
  for (int index = 0; index < COUNT_OF(GAMUTS); index++)
    if (fabsf(primaries.red_x - GAMUTS[index].red_x) < 0.001f) matrix = GAMUTS[index].to_rec709;
  for (size_t at = 0; at < image->row_bytes * (size_t)image->height_px; at += sizeof(float[4])) {
    float *pixel = (float *)(image->pixels + at);
    const float red = pixel[0], green = pixel[1], blue = pixel[2];
    for (int row = 0; matrix && row < 3; row++)
      pixel[row] = matrix[row][0] * red + matrix[row][1] * green + matrix[row][2] * blue;
    if (image->format.alpha == ALPHA_NONE) pixel[3] = 1;
  }
}

static bool read_file(Reader *reader, const char *path, ExrPart part, Image *image, Error *error) {
  const exr_attr_chlist_t *list;
  exr_storage_t storage;
  exr_compression_t compression;
  if (exr_get_channels(reader->file, 0, &list) || exr_get_storage(reader->file, 0, &storage) ||
      exr_get_compression(reader->file, 0, &compression) ||
      exr_get_data_window(reader->file, 0, &reader->data) ||
      exr_get_display_window(reader->file, 0, &reader->display) || storage > EXR_STORAGE_TILED)
    return REJECT(error, "%s: a deep or damaged EXR", path);
  choose_channels(reader, list, part);
  if (reader->sources[0] < 0)
    return REJECT(error, "%s: the EXR has no %s", path,
                  part == EXR_MOTION ? "motion pass" : "channel R, Y or Z");
  // OpenEXRCore 3.1 cannot decode DWA. FFmpeg can, but gives only the colour.
  if (compression >= EXR_COMPRESSION_DWAA) {
    if (reader->sources[0] == reader->sources[1] || part == EXR_MOTION)
      return REJECT(
          error, "%s: only colour can be read from a DWA-compressed EXR; save it with ZIP", path);
    if (!decoder_read_still(path, image, error)) return false;
  } else {
    const exr_attr_box2i_t box = reader->display;
    const PixelFormat format = {.depth_bits = 32,
                                .alpha = reader->sources[3] < 0 ? ALPHA_NONE : ALPHA_PREMULTIPLIED};
    if (!image_allocate(image, path, box.max.x + 1LL - box.min.x, box.max.y + 1LL - box.min.y,
                        format, error))
      return false;
    if (!read_chunks(reader, storage == EXR_STORAGE_TILED, image))
      return REJECT(error, "%s: the EXR is damaged or cut short", path);
  }
  finish_pixels(reader, image);
  return true;
}

bool exr_read(const char *path, ExrPart part, Image *image, Error *error) {
  if (!file_is_readable(path, error)) return false;
  exr_context_initializer_t hooks = EXR_DEFAULT_CONTEXT_INITIALIZER;
  hooks.error_handler_fn = exr_stay_quiet;
  hooks.max_image_width = hooks.max_image_height = 2 * MAX_IMAGE_SIDE;
  Reader reader = {0};
  if (exr_start_read(&reader.file, path, &hooks))
    return REJECT(error, "%s: not an EXR, or one that is damaged, cut short or too large", path);
  const bool ok = read_file(&reader, path, part, image, error);
  exr_finish(&reader.file);
  return ok;
}
