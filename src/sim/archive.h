// Copies a simulation's memory to a stream, or back from bytes. Failures go to the device's error.
#pragma once
#include "device.h"

typedef struct {
  Device *device;
  FILE *stream; // NULL when restoring
  Mapping rest;
} Archive;

void archive_host(Archive *archive, void *data, size_t bytes);
void archive_device(Archive *archive, void *data, size_t bytes);
