// OpenEXR. The library writes the header and frames the chunks; their ZIP coding is done here, so
// that it runs on libdeflate and on every thread.
#include "formats/exr.h"

#include "base/memory.h"
#include "formats/exr_quiet.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>

enum { CHUNK_ROWS = 16 };

static const exr_attr_chromaticities_t PRIMARIES[] = {
    [COLOURS_REC709] = {0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f},
    [COLOURS_ACESCG] = {0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32168f, 0.33767f}};

// With Bradford's adaptation from D65 to the ACES white.
static const float TO_ACESCG[3][3] = {{0.6130974f, 0.3395231f, 0.0473795f},
                                      {0.0701937f, 0.9163539f, 0.0134524f},
                                      {0.0206156f, 0.1095698f, 0.8698146f}};

typedef struct {
  char name[NAME_CAPACITY + 16];
  const Image *image;
  int sample;
  const float *mix; // of R, G and B, or NULL
  size_t bytes;
} Plane;

typedef struct {
  unsigned char *bytes;
  size_t size;
} Chunk;

typedef struct {
  int width_px, height_px, plane_count;
  Plane *planes; // by name, as the file has them
  size_t row_bytes;
  Chunk *chunks;
} Job;

// Rounds to the nearest. Beyond the largest half it gives that, not infinity.
static uint16_t to_half(float value) {
  union {
    float real;
    uint32_t bits;
  } whole = {value}, size = {.bits = whole.bits & 0x7fffffff};
  size.bits = size.bits < 0x477fe000 ? size.bits : 0x477fe000;
  const uint32_t normal = (size.bits - 0x38000000 + 0xfff + (size.bits >> 13 & 1)) >> 13;
  const bool tiny = size.bits < 0x38800000;
  size.real += 0.5f; // leaves a subnormal half in the low bits
  return (uint16_t)((whole.bits >> 16 & 0x8000) | (tiny ? size.bits & 0x7ff : normal));
}

static void pack_plane(const Plane *plane, int row, size_t width, float *restrict line,
                       unsigned char *restrict to) {
  const float *from = (const float *)(plane->image->pixels + row * plane->image->row_bytes),
              *mix = plane->mix;
  if (mix)
    for (size_t x = 0; x < width; x++)
      line[x] = mix[0] * from[4 * x] + mix[1] * from[4 * x + 1] + mix[2] * from[4 * x + 2];
  else
    for (size_t x = 0; x < width; x++) line[x] = from[4 * x + plane->sample];
  if (plane->bytes == 4)
    memcpy(to, line, 4 * width);
  else
    for (size_t x = 0; x < width; x++) ((uint16_t *)to)[x] = to_half(line[x]);
}

// The even bytes and then the odd, each as its difference from the one before.
static void predict(const unsigned char *restrict from, size_t size, unsigned char *restrict to) {
  const size_t half = size / 2;
  to[0] = from[0];
  to[half] = (unsigned char)(from[1] - from[size - 2] + 128);
  for (size_t at = 1; at < half; at++) {
    to[at] = (unsigned char)(from[2 * at] - from[2 * at - 2] + 128);
    to[half + at] = (unsigned char)(from[2 * at + 1] - from[2 * at - 1] + 128);
  }
}

// A chunk that gets no memory keeps a size of 0.
static void compress_chunks(const void *context, int begin, int end) {
  const Job *job = context;
  const size_t width = (size_t)job->width_px, most = CHUNK_ROWS * job->row_bytes;
  struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
  float *line = malloc(width * sizeof(float) + 3 * most);
  for (int index = begin; compressor && line && index < end; index++) {
    unsigned char *raw = (unsigned char *)(line + width), *predicted = raw + most,
                  *zipped = predicted + most;
    size_t size = 0;
    for (int row = index * CHUNK_ROWS; row < (index + 1) * CHUNK_ROWS && row < job->height_px;
         row++)
      for (const Plane *plane = job->planes; plane < job->planes + job->plane_count; plane++) {
        pack_plane(plane, row, width, line, raw + size);
        size += width * plane->bytes;
      }
    if (!size) break;
    predict(raw, size, predicted);
    const size_t shorter = libdeflate_zlib_compress(compressor, predicted, size, zipped, size - 1);
    Chunk *chunk = &job->chunks[index];
    if (shorter) size = shorter;
    if (!(chunk->bytes = malloc(size))) break;
    memcpy(chunk->bytes, shorter ? zipped : raw, chunk->size = size);
  }
  free(line);
  libdeflate_free_compressor(compressor);
}

static int compare_planes(const void *a, const void *b) {
  return strcmp(((const Plane *)a)->name, ((const Plane *)b)->name);
}

// Depths and the like are always floats: a half is a centimetre coarse at 16 m.
static void list_planes(const Sheaf *sheaf, Job *job) {
  for (const Sheet *sheet = sheaf->sheets; sheet < sheaf->sheets + sheaf->count; sheet++)
    for (int sample = 0; sheet->channels[sample]; sample++) {
      Plane *plane = &job->planes[job->plane_count++];
      const bool mixed = sheet->is_light && sample < 3 && sheaf->colour_space == COLOURS_ACESCG;
      *plane = (Plane){.image = sheet->image,
                       .sample = sample,
                       .mix = mixed ? TO_ACESCG[sample] : NULL,
                       .bytes = sheet->is_light && sheaf->depth_bits == 16 ? 2 : 4};
      snprintf(plane->name, sizeof plane->name, "%s%c", sheet->prefix, sheet->channels[sample]);
      job->row_bytes += (size_t)job->width_px * plane->bytes;
    }
  qsort(job->planes, (size_t)job->plane_count, sizeof(Plane), compare_planes);
}

static int64_t write_at(exr_const_context_t file, void *context, const void *bytes, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report) {
  (void)file, (void)report;
  FILE *stream = context;
  const bool placed =
      ftello(stream) == (off_t)offset || fseeko(stream, (off_t)offset, SEEK_SET) == 0;
  return placed && fwrite(bytes, 1, size, stream) == size ? (int64_t)size : -1;
}

// The library's results are 0 for success.
static bool write_header(exr_context_t file, const Draft *draft, const Sheaf *sheaf,
                         const Job *job) {
  int part;
  bool failed =
      exr_set_longname_support(file, 1) || exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &part) ||
      exr_attr_set_string(file, 0, "Software", SOFTWARE_MARK) ||
      (draft->stamp && exr_attr_set_string(file, 0, "brazier:fingerprint", draft->stamp)) ||
      exr_initialize_required_attr_simple(file, 0, job->width_px, job->height_px,
                                          EXR_COMPRESSION_ZIP) ||
      exr_attr_set_chromaticities(file, 0, "chromaticities", &PRIMARIES[sheaf->colour_space]) ||
      exr_attr_set_string(file, 0, "colorInteropID",
                          sheaf->colour_space ? "lin_ap1_scene" : "lin_rec709_scene") ||
      (sheaf->fps > 0 &&
       exr_attr_set_rational(file, 0, "framesPerSecond",
                             &(exr_attr_rational_t){(int)lround(1000 * sheaf->fps), 1000}));
  for (const Plane *plane = job->planes; !failed && plane < job->planes + job->plane_count; plane++)
    failed =
        exr_add_channel(file, 0, plane->name, plane->bytes == 2 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                        EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
  return !failed && !exr_write_header(file);
}

static bool write_file(Draft *draft, const Sheaf *sheaf, const Job *job, Error *error) {
  exr_context_initializer_t hooks = EXR_DEFAULT_CONTEXT_INITIALIZER;
  hooks.error_handler_fn = exr_stay_quiet;
  hooks.user_data = draft->stream;
  hooks.write_fn = write_at;
  exr_context_t file = NULL;
  bool ok = !exr_start_write(&file, draft->hidden_path, EXR_WRITE_FILE_DIRECTLY, &hooks) &&
            write_header(file, draft, sheaf, job);
  for (int row = 0; ok && row < job->height_px; row += CHUNK_ROWS) {
    const Chunk *chunk = &job->chunks[row / CHUNK_ROWS];
    ok = (chunk->size || FAIL(error, "out of memory")) &&
         !exr_write_scanline_chunk(file, 0, row, chunk->bytes, chunk->size);
  }
  if (!ok) error_set(error, STATUS_FAILED, "cannot write %s: %s", draft->path, strerror(errno));
  return !exr_finish(&file) ? ok : FAIL(error, "cannot write %s: %s", draft->path, strerror(errno));
}

static bool write_sheaf(Draft *draft, const Sheaf *sheaf, Error *error) {
  Job job = {.width_px = sheaf->sheets[0].image->width_px,
             .height_px = sheaf->sheets[0].image->height_px};
  const int count = (job.height_px + CHUNK_ROWS - 1) / CHUNK_ROWS;
  job.planes = memory_zeroed(4 * (size_t)sheaf->count, sizeof(Plane), error);
  job.chunks = memory_zeroed((size_t)count, sizeof(Chunk), error);
  bool ok = job.planes && job.chunks;
  if (ok) {
    list_planes(sheaf, &job);
    if (sheaf->pool)
      pool_loop(sheaf->pool, count, 4, compress_chunks, &job);
    else
      compress_chunks(&job, 0, count);
    ok = !interrupted(error) && write_file(draft, sheaf, &job, error);
  }
  for (int index = 0; job.chunks && index < count; index++) free(job.chunks[index].bytes);
  free(job.chunks);
  free(job.planes);
  return ok;
}

static bool write_image(Draft *draft, const Image *image, Error *error) {
  Image linear = {0};
  const Sheet sheet = {&linear, "", image->format.alpha == ALPHA_NONE ? "RGB" : "RGBA", true};
  const bool ok =
      image_convert(image, LINEAR_PIXELS, &linear, error) &&
      write_sheaf(draft, &(Sheaf){.sheets = &sheet, .count = 1, .depth_bits = 16}, error);
  free(linear.pixels);
  return ok;
}

static bool read_colour(const char *path, Image *image, Error *error) {
  return exr_read(path, EXR_COLOUR, image, error);
}

const Format EXR_FORMAT = {.name = "OpenEXR",
                           .extensions = {".exr"},
                           .usual_depth_bits = 16,
                           .least_depth_bits = 16,
                           .greatest_depth_bits = 32,
                           .alpha = ALPHA_PREMULTIPLIED,
                           .usually_transparent = true,
                           .read = read_colour,
                           .write = write_image,
                           .write_sheaf = write_sheaf};
