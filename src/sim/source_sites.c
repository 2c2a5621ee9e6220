// Lays sites evenly over a source, by Roberts's sequence: every run of it fills a square evenly.
#include "base/memory.h"
#include "shapes/mesh_building.h"
#include "sim/source.h"

#include <stdlib.h>

typedef struct {
  Vector position, normal;
  float rim;
} Site;

// `areas_m2` runs up through the facets. What is left of `u` places the site within its facet.
static Site mesh_site(const Mesh *mesh, const double *areas_m2, double u, float v) {
  const double wanted_m2 = u * areas_m2[mesh->facet_count];
  int facet = 0;
  for (int past = mesh->facet_count; past - facet > 1;) {
    const int middle = (facet + past) / 2;
    *(areas_m2[middle] <= wanted_m2 ? &facet : &past) = middle;
  }
  const float out =
      (float)sqrt((wanted_m2 - areas_m2[facet]) / (areas_m2[facet + 1] - areas_m2[facet]));
  const float weights[3] = {1 - out, out * (1 - v), out * v};
  Site site = {0};
  for (int corner = 0; corner < 3; corner++) {
    const Vertex *vertex = &mesh->facets[facet].corners[corner];
    site.position = add_scaled(site.position, vector_of(vertex->position_m), weights[corner]);
    site.normal = add_scaled(site.normal, vector_of(vertex->normal), weights[corner]);
  }
  site.normal = normalise(site.normal);
  return site;
}

// The top takes the first part of `u`, and the wall around it the rest.
static Site box_site(const Source *source, float u, float v) {
  const Vector high = vector_of(source->high_m);
  const float top = 4 * high.x * high.y / (float)source->area_m2;
  if (u < top || high.z == 0) {
    const float x = 2 * u / top - 1, y = 2 * v - 1, narrow_m = fminf(high.x, high.y);
    const float inward = fminf((1 - fabsf(x)) * high.x, (1 - fabsf(y)) * high.y) / narrow_m;
    return (Site){vector(x * high.x, y * high.y, high.z), vector(0, 0, 1),
                  high.z > 0 ? 0 : (1 - inward) * (1 - inward)};
  }
  const float around = 4 * (u - top) / (1 - top) * (high.x + high.y),
              side = around < 2 * (high.x + high.y) ? 1 : -1;
  const float along = side > 0 ? around : around - 2 * (high.x + high.y);
  return along < 2 * high.x
             ? (Site){vector(along - high.x, side * high.y, v * high.z), vector(0, side, 0), 0}
             : (Site){vector(side * high.x, along - 2 * high.x - high.y, v * high.z),
                      vector(side, 0, 0), 0};
}

static Site shape_site(const Source *source, float u, float v) {
  const float radius_m = (float)source->radius_m, x = 2 * u - 1, y = 2 * v - 1;
  if (source->shape == SOURCE_BOX || source->shape == SOURCE_LINE) return box_site(source, u, v);
  if (source->high_m[2] == 0)
    return (Site){vector(x * radius_m, y * radius_m, 0), vector(0, 0, 1), x * x + y * y};
  const Phase around = phase_of(u);
  const Vector normal = vector(around.cosine * sqrtf(1 - y * y), around.sine * sqrtf(1 - y * y), y);
  return (Site){scale(normal, radius_m), normal, 0};
}

Rows source_sites(const Source *source, int count, Error *error) {
  const Mesh *mesh = source->object ? &source->object->mesh : NULL;
  Rows rows = {memory_zeroed((size_t)count + WIDEST_LANES, sizeof(float[SITE_ROWS]), error),
               (size_t)count + WIDEST_LANES, count};
  double *areas_m2 =
      memory_zeroed(mesh ? (size_t)mesh->facet_count + 1 : 1, sizeof *areas_m2, error);
  for (int index = 0; mesh && areas_m2 && index < mesh->facet_count; index++)
    areas_m2[index + 1] = areas_m2[index] + facet_area_m2(&mesh->facets[index]);
  for (int index = 0, tried = 0; rows.values && areas_m2 && index < count; tried++) {
    const double u = fmod(0.5 + 0.7548776662466927 * tried, 1),
                 v = fmod(0.5 + 0.5698402909980532 * tried, 1);
    const Site site =
        mesh ? mesh_site(mesh, areas_m2, u, (float)v) : shape_site(source, (float)u, (float)v);
    if (site.rim > 1) continue;
    row_store_vector(&rows, SITE_POSITION, index, site.position);
    row_store_vector(&rows, SITE_NORMAL, index, site.normal);
    row_store(&rows, SITE_RIM, index++, site.rim);
  }
  free(areas_m2);
  return rows;
}
