#pragma once
#include "base/file.h"
#include "base/text.h"

typedef enum { SIZE_RADIUS, SIZE_DIAMETER } SizeKind;

// Its place among PLY, PRT, CSV and TSV, by its extension; or -1.
static inline int particle_file_kind(const char *path) {
  return text_choice(".ply|.prt|.csv|.tsv", path_extension(path));
}

typedef struct {
  char file[PATH_CAPACITY];
  double radius_m, temperature_k;
  int size;           // SizeKind or AUTO
  double scale;       // metres in the file's unit
  int up;             // UpAxis or AUTO
  int layer;          // or AUTO
  bool radius_unused; // every file that was checked has radii of its own
} ImportSettings;
