// One MP4 in a report.
#pragma once
#include "compare/report/report.h"
#include "formats/format.h"

typedef struct {
  char name[64];
  Draft draft;
  const Format *format;
  Video *video;
} Movie;

// Close it even if this fails. Closing a zeroed one does nothing.
bool movie_open(Movie *movie, Report *report, const char *name, const int size_px[2], double fps);
bool movie_add(Movie *movie, const Image *image, Error *error);
void movie_close(Movie *movie, Error *error);
