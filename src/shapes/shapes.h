// The built-in shapes of objects, as meshes.
#pragma once
#include "model/world.h"

// Makes the mesh of a built-in shape, or takes that read from a file, and scales it and builds its
// boxes. It also fills in the object's `auto` settings.
bool object_shape(Object *object, Error *error);

// What a fire is laid with; in hearth.c.
void add_logs(Mesh *mesh, float radius_m, int count, Error *error);
void add_coals(Mesh *mesh, float radius_m, int count, Error *error);
void add_stones(Mesh *mesh, float radius_m, int count, Error *error);
