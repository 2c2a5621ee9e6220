// A number for each frame that changes with the build, the settings or the input files' contents.
#pragma once
#include "base/sequence.h"
#include "pipeline/shot.h"

// One for each frame of the range; the caller frees them. Of the `output` keys they cover only
// those that change every kind of file.
uint64_t *fingerprints_create(const Shot *shot, FrameRange range, Error *error);

uint64_t fingerprint_add(uint64_t fingerprint, const void *bytes, size_t size);
