// Puts a mesh together, facet by facet.
#pragma once
#include "base/error.h"
#include "model/mesh.h"
#include "vector.h"

static inline void vector_store(Vector v, float to[3]) { to[0] = v.x, to[1] = v.y, to[2] = v.z; }

double facet_area_m2(const Facet *facet);
double mesh_area_m2(const Mesh *mesh);

// Passes over facets with no area, and does nothing once `error` is set.
void mesh_add_facet(Mesh *mesh, const Facet *facet, Error *error);

// Gives all of a vertex but its normal, for u and v from 0 to 1. The outside is that from which v
// runs to the left of u.
typedef Vertex (*Sheet)(const void *shape, float u, float v);
void mesh_add_sheet(Mesh *mesh, Sheet sheet, const void *shape, int across, int along,
                    Error *error);

// Sorts the facets into boxes. There must be some.
bool mesh_build_boxes(Mesh *mesh, Error *error);
