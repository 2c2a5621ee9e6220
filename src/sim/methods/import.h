#pragma once
#include "base/file.h"

typedef enum { SIZE_RADIUS, SIZE_DIAMETER } SizeKind;

typedef struct {
  char file[PATH_CAPACITY];
  double radius_m, temperature_k;
  int size;           // SizeKind or AUTO
  double scale;       // metres in the file's unit
  int up;             // UpAxis or AUTO
  int layer;          // or AUTO
  bool radius_unused; // every file that was checked has radii of its own
} ImportSettings;
