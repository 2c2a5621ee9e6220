// The text at the start of a PLY file.
#pragma once
#include "formats/columns.h"

#include <stdint.h>

enum { PLY_MAX_ELEMENTS = 64, PLY_MAX_PROPERTIES = 1024, PLY_NAME_CAPACITY = 64 };

typedef struct {
  char name[PLY_NAME_CAPACITY]; // in lower case
  NumberType type, list_count_type;
} PlyProperty;

typedef struct {
  char name[PLY_NAME_CAPACITY];
  int64_t count;
  int line, first_property, property_count;
} PlyElement;

typedef struct {
  enum { PLY_UNSTATED, PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } encoding;
  size_t data_offset;
  int lines, element_count, property_count;
  PlyElement elements[PLY_MAX_ELEMENTS];
  PlyProperty properties[PLY_MAX_PROPERTIES];
  LayerNote layer_notes[MAX_LAYERS];
} PlyHeader;

// `header` starts zeroed.
bool ply_read_header(const char *path, const Mapping *file, PlyHeader *header, Error *error);
