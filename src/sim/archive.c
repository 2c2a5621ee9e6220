#include "sim/archive.h"

#include "base/memory.h"

#include <stdlib.h>

static const void *take(Archive *archive, size_t bytes) {
  if (archive->rest.size < bytes)
    error_set(&archive->device->error, STATUS_FAILED, "the checkpoint is too short");
  if (!device_ok(archive->device)) return NULL;
  archive->rest = (Mapping){archive->rest.bytes + bytes, archive->rest.size - bytes};
  return archive->rest.bytes - bytes;
}

void archive_host(Archive *archive, void *data, size_t bytes) {
  const void *saved = archive->stream ? NULL : take(archive, bytes);
  if (saved) memcpy(data, saved, bytes);
  if (archive->stream) fwrite(data, 1, bytes, archive->stream);
}

void archive_device(Archive *archive, void *data, size_t bytes) {
  Device *device = archive->device;
  if (!archive->stream) {
    device_copy(device, data, take(archive, bytes), bytes);
    return;
  }
  void *copy = bytes ? memory_zeroed(bytes, 1, &device->error) : NULL;
  device_copy(device, copy, data, bytes);
  if (copy) fwrite(copy, 1, bytes, archive->stream);
  free(copy);
}
