// Reads PLY files: the vertices as particles, or the faces as triangles.
#pragma once
#include "formats/columns.h"

bool ply_parse(const char *path, const Mapping *file, Columns *columns, Error *error);
// Nine numbers a triangle, which the caller frees. A polygon becomes a fan.
bool ply_read_triangles(const char *path, float **corners, int *count, int most, Error *error);
