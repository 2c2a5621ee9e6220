// From the words, --vary, --label and --reference of `compare` to its clips.
#pragma once
#include "cli/options.h"
#include "compare/compare.h"

// The request points into `strings` afterwards.
bool choose_clips(const Options *options, CompareRequest *request, GStringChunk *strings,
                  Error *error);
