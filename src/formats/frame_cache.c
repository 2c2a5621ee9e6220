#include "formats/frame_cache.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "files are written as they lie in memory");

enum { CACHE_VERSION = 1, CHANNEL_ROOM = 32 };

typedef struct {
  char magic[12];
  uint32_t version;
  CacheLabel label;
} FileHeader;

typedef struct {
  double origin_m[3];
  int32_t count;
  uint32_t present;
  float detail_m, uniform[CHANNEL_ROOM];
  uint32_t zero;
} LayerHeader;

static FileHeader file_header(CacheLabel label) {
  return (FileHeader){"BrazierFrame", CACHE_VERSION, label};
}

// Each byte of the floats is compressed apart: the high ones are alike, and the low ones are zero.
static bool write_layer(FILE *stream, const Particles *layer, Error *error) {
  LayerHeader header = {
      .count = layer->count, .present = layer->present, .detail_m = layer->detail_m};
  memcpy(header.origin_m, layer->origin_m, sizeof header.origin_m);
  memcpy(header.uniform, layer->uniform, sizeof layer->uniform);
  fwrite(&header, sizeof header, 1, stream);
  const size_t count = (size_t)layer->count, room = ZSTD_compressBound(count);
  unsigned char *plane = memory_zeroed(count + room, 1, error);
  ZSTD_CCtx *context = ZSTD_createCCtx();
  bool ok = plane && (context || FAIL(error, "out of memory"));
  for (int index = 0; ok && count && index < 4 * CHANNEL_COUNT; index++) {
    const unsigned char *bytes = (const unsigned char *)layer->values[index / 4];
    if (!bytes) continue;
    for (size_t item = 0; item < count; item++) plane[item] = bytes[4 * item + index % 4];
    const size_t size = ZSTD_compressCCtx(context, plane + count, room, plane, count, 1);
    ok = !ZSTD_isError(size) || FAIL(error, "cannot compress a frame: %s", ZSTD_getErrorName(size));
    if (ok) fwrite(plane + count, 1, size, stream);
  }
  ZSTD_freeCCtx(context);
  free(plane);
  return ok;
}

bool frame_cache_write(const char *path, CacheLabel label, Particles *const *layers, Error *error) {
  char *bytes = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&bytes, &size);
  if (!memory) return FAIL(error, "out of memory");
  const FileHeader header = file_header(label);
  fwrite(&header, sizeof header, 1, memory);
  bool ok = true;
  for (int index = 0; ok && index < label.layer_count; index++)
    ok = write_layer(memory, layers[index], error);
  const bool whole = !ferror(memory);
  Draft draft;
  ok = ((fclose(memory) == 0 && whole) || FAIL(error, "out of memory")) && ok &&
       draft_open(&draft, path, error);
  if (ok) {
    const uint64_t checksum = XXH3_64bits(bytes, size);
    fwrite(bytes, 1, size, draft.stream);
    fwrite(&checksum, sizeof checksum, 1, draft.stream);
    ok = draft_finish(&draft, error);
  }
  free(bytes);
  return ok;
}

static bool read_layer(Mapping *rest, Particles *layer) {
  LayerHeader header;
  if (rest->size < sizeof header) return false;
  memcpy(&header, rest->bytes, sizeof header);
  *rest = (Mapping){rest->bytes + sizeof header, rest->size - sizeof header};
  if (header.count < 0 || header.count > MAX_PARTICLES || header.present >> CHANNEL_COUNT)
    return false;
  *layer = particles_describe(header.count, header.present);
  layer->detail_m = header.detail_m;
  memcpy(layer->origin_m, header.origin_m, sizeof header.origin_m);
  memcpy(layer->uniform, header.uniform, sizeof layer->uniform);

  const size_t count = (size_t)layer->count;
  Error error = {0};
  unsigned char *plane = memory_zeroed(count, 1, &error);
  bool ok = plane && particles_allocate(layer, &error);
  for (int index = 0; ok && count && index < 4 * CHANNEL_COUNT; index++) {
    unsigned char *bytes = (unsigned char *)layer->values[index / 4];
    if (!bytes) continue;
    const size_t size = ZSTD_findFrameCompressedSize(rest->bytes, rest->size);
    ok = !ZSTD_isError(size) && ZSTD_decompress(plane, count, rest->bytes, size) == count;
    if (!ok) break;
    *rest = (Mapping){rest->bytes + size, rest->size - size};
    for (size_t item = 0; item < count; item++) bytes[4 * item + index % 4] = plane[item];
  }
  free(plane);
  return ok;
}

CacheResult frame_cache_parse(const Mapping *file, CacheLabel label, Particles *const *layers) {
  const FileHeader header = file_header(label);
  bool ok = file->size >= sizeof header + sizeof(uint64_t) &&
            memcmp(file->bytes, &header, sizeof header) == 0;
  if (ok) {
    const size_t size = file->size - sizeof(uint64_t);
    const uint64_t checksum = XXH3_64bits(file->bytes, size);
    ok = memcmp(file->bytes + size, &checksum, sizeof checksum) == 0;
    Mapping rest = {file->bytes + sizeof header, size - sizeof header};
    for (int index = 0; ok && index < label.layer_count; index++)
      ok = read_layer(&rest, layers[index]);
  }
  for (int index = 0; !ok && index < label.layer_count; index++) {
    free(layers[index]->values[CHANNEL_X]);
    *layers[index] = (Particles){0};
  }
  return ok ? CACHE_FOUND : CACHE_DAMAGED;
}

CacheResult frame_cache_read(const char *path, CacheLabel label, Particles *const *layers) {
  Mapping file;
  if (!file_map(path, &file, &(Error){0})) return CACHE_ABSENT;
  const CacheResult result = frame_cache_parse(&file, label, layers);
  file_unmap(&file);
  return result;
}
