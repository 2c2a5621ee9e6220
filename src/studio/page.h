// The files in page/, compiled in by tools/embed_page.py.
#pragma once
#include <stddef.h>

typedef struct {
  const char *name, *type;
  const char *bytes;
  size_t size;
} PageFile;

extern const PageFile PAGE_FILES[]; // ends in a NULL name
