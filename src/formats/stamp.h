// A line of text inside an output: the fingerprint of what made it, and a checksum of the file.
#pragma once
#include "formats/format.h"

typedef struct {
  Draft draft;
  uint64_t fingerprint; // 0 for no stamp
  const Format *format; // NULL for plain text
  char stamp[64];
} StampedDraft;

// As draft_open() and draft_finish(). The writer puts `draft.stamp` anywhere in the file, as it is.
bool stamped_open(StampedDraft *file, const char *path, const Format *format, uint64_t fingerprint,
                  Error *error);
bool stamped_finish(StampedDraft *file, Error *error);

typedef enum { STAMP_OTHER, STAMP_DAMAGED, STAMP_CURRENT } StampState;

// A missing or stale file is STAMP_OTHER.
StampState stamp_check(const char *path, const Format *format, uint64_t fingerprint);
