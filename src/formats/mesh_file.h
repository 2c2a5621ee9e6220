// Reads the triangles of an OBJ, glTF, GLB or PLY file.
#pragma once
#include "base/error.h"
#include "model/mesh.h"

// `up` is the file's UpAxis, or AUTO. The mesh has z up, smooth normals but at creases, and no
// boxes yet.
bool mesh_file_read(const char *path, int up, Mesh *mesh, Error *error);
