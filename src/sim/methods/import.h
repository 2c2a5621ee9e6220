#pragma once
#include "base/file.h"

typedef struct {
  char file[PATH_CAPACITY];
  double radius_m, temperature_k;
} ImportSettings;
