#include "shapes/mesh_building.h"

#include "base/memory.h"

#include <stdlib.h>

double facet_area_m2(const Facet *facet) {
  const Vector corner = vector_of(facet->corners[0].position_m);
  const Vector twice = cross(subtract(vector_of(facet->corners[1].position_m), corner),
                             subtract(vector_of(facet->corners[2].position_m), corner));
  return sqrt((double)twice.x * twice.x + (double)twice.y * twice.y + (double)twice.z * twice.z) /
         2;
}

double mesh_area_m2(const Mesh *mesh) {
  double area_m2 = 0;
  for (int index = 0; index < mesh->facet_count; index++)
    area_m2 += facet_area_m2(&mesh->facets[index]);
  return area_m2;
}

void mesh_add_facet(Mesh *mesh, const Facet *facet, Error *error) {
  if (error->status || facet_area_m2(facet) == 0) return;
  if (mesh->facet_count == mesh->facet_room) {
    mesh->facet_room += mesh->facet_room / 2 + 1024;
    Facet *grown = realloc(mesh->facets, (size_t)mesh->facet_room * sizeof *grown);
    if (!grown) {
      error_set(error, STATUS_FAILED, "out of memory");
      return;
    }
    mesh->facets = grown;
  }
  mesh->facets[mesh->facet_count++] = *facet;
}

void mesh_add_sheet(Mesh *mesh, Sheet sheet, const void *shape, int across, int along,
                    Error *error) {
  const int row = across + 1, count = row * (along + 1);
  Vertex *vertices = memory_zeroed((size_t)count, sizeof *vertices, error);
  if (!vertices) return;
  for (int index = 0; index < count; index++) {
    const int u = index % row, v = index / row;
    vertices[index] = sheet(shape, (float)u / (float)across, (float)v / (float)along);
  }
  for (int index = 0; index < count; index++) {
    // Sheets close on themselves in u, and may draw to a point at each end of v.
    const int u = index % row % across, v = index / row,
              ring = (v == 0       ? 1
                      : v == along ? v - 1
                                   : v) *
                     row;
    const Vector around =
        subtract(vector_of(vertices[ring + u + 1].position_m),
                 vector_of(vertices[ring + (u + across - 1) % across].position_m));
    const Vector onward = subtract(vector_of(vertices[index + (v < along ? row : 0)].position_m),
                                   vector_of(vertices[index - (v ? row : 0)].position_m));
    vector_store(normalise(cross(normalise(around), normalise(onward))), vertices[index].normal);
  }
  for (int index = 0; index < across * along; index++) {
    const Vertex *at = &vertices[index / across * row + index % across];
    mesh_add_facet(mesh, &(Facet){{at[0], at[1], at[row + 1]}}, error);
    mesh_add_facet(mesh, &(Facet){{at[0], at[row + 1], at[row]}}, error);
  }
  free(vertices);
}
