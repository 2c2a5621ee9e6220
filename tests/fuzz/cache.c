// Mends the checksum and takes the file's own label, or no input would get past them.
#include "formats/frame_cache.h"
#include "fuzz.h"

#include <string.h>
#include <xxhash.h>

enum { LABEL_OFFSET = 16, MOST_LAYERS = 3 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  CacheLabel label = {0};
  unsigned char *mended = malloc(size + 1);
  memcpy(mended, bytes, size);
  if (size >= LABEL_OFFSET + sizeof label) {
    memcpy(&label, bytes + LABEL_OFFSET, sizeof label);
    memcpy(mended + size - sizeof(uint64_t),
           &(uint64_t){XXH3_64bits(bytes, size - sizeof(uint64_t))}, sizeof(uint64_t));
  }
  Particles layers[MOST_LAYERS] = {0};
  if (label.layer_count <= MOST_LAYERS)
    frame_cache_parse(&(Mapping){mended, size}, label,
                      (Particles *[]){&layers[0], &layers[1], &layers[2]});
  for (int index = 0; index < MOST_LAYERS; index++) free(layers[index].values[CHANNEL_X]);
  free(mended);
  return 0;
}
