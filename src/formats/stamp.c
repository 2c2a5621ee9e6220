#include "formats/stamp.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
  LEAD_BYTES = sizeof "fingerprint 0123456789abcdef checksum " - 1,
  DIGITS = 16,
  TAIL_BYTES = 4
};

static void print_stamp(char stamp[64], uint64_t fingerprint, uint64_t checksum) {
  snprintf(stamp, 64, "fingerprint %016llx checksum %016llx", (unsigned long long)fingerprint,
           (unsigned long long)checksum);
}

// The stamp that a file should have, and its place. Its checksum covers all other bytes.
typedef struct {
  size_t offset, size; // a size of 0 if the file has no stamp with this fingerprint
  char bytes[64];
} Seal;

static Seal seal_for(const Mapping *file, const Format *format, uint64_t fingerprint) {
  const bool tailed = format && format->after_stamp;
  Seal seal = {.size = LEAD_BYTES + DIGITS + (tailed ? TAIL_BYTES : 0)};
  print_stamp(seal.bytes, fingerprint, 0);
  const unsigned char *found = memmem(file->bytes, file->size, seal.bytes, LEAD_BYTES);
  if (!found || (size_t)(found - file->bytes) + seal.size > file->size) return (Seal){0};
  seal.offset = (size_t)(found - file->bytes);
  print_stamp(seal.bytes, fingerprint,
              XXH3_64bits_withSeed(found + seal.size, file->size - seal.offset - seal.size,
                                   XXH3_64bits(file->bytes, seal.offset)));
  if (tailed) format->after_stamp(seal.bytes, (unsigned char *)seal.bytes + LEAD_BYTES + DIGITS);
  return seal;
}

bool stamped_open(StampedDraft *file, const char *path, const Format *format, uint64_t fingerprint,
                  Error *error) {
  file->format = format;
  file->fingerprint = fingerprint;
  print_stamp(file->stamp, fingerprint, 0);
  if (!draft_open(&file->draft, path, error)) return false;
  if (fingerprint) file->draft.stamp = file->stamp;
  return true;
}

bool stamped_finish(StampedDraft *file, Error *error) {
  Draft *draft = &file->draft;
  if (draft->stream && draft->stamp && !error->status && fflush(draft->stream) == 0 &&
      !ferror(draft->stream)) {
    Mapping written;
    if (file_map(draft->hidden_path, &written, &(Error){0})) {
      const Seal seal = seal_for(&written, file->format, file->fingerprint);
      file_unmap(&written);
      if (pwrite(fileno(draft->stream), seal.bytes, seal.size, (off_t)seal.offset) ==
          (ssize_t)seal.size)
        return draft_finish(draft, error);
    }
    error_set(error, STATUS_FAILED, "cannot write %s: %s", draft->path, strerror(errno));
  }
  return draft_finish(draft, error);
}

StampState stamp_check(const char *path, const Format *format, uint64_t fingerprint) {
  Mapping file;
  if (!fingerprint || !file_map(path, &file, &(Error){0})) return STAMP_OTHER;
  const Seal seal = seal_for(&file, format, fingerprint);
  const bool whole = memcmp(file.bytes + seal.offset, seal.bytes, seal.size) == 0;
  file_unmap(&file);
  return !seal.size ? STAMP_OTHER : whole ? STAMP_CURRENT : STAMP_DAMAGED;
}
