#include "shapes/shapes.h"

#include "base/memory.h"
#include "elementary.h"
#include "model/settings.h"
#include "shapes/mesh_building.h"

// The grain runs along its longest side.
static void add_box(Mesh *mesh, const float centre_m[3], const float size_m[3], float tone,
                    Error *error) {
  const int longest = size_m[0] > fmaxf(size_m[1], size_m[2]) ? 0 : size_m[1] > size_m[2] ? 1 : 2;
  for (int face = 0; face < 6; face++) {
    const int axis = face / 2;
    const float side = face % 2 ? 1 : -1;
    Vertex corners[4];
    for (int index = 0; index < 4; index++) {
      float way[3];
      way[axis] = side;
      way[(axis + 1) % 3] = index == 1 || index == 2 ? side : -side;
      way[(axis + 2) % 3] = index < 2 ? -1 : 1;
      Vertex *corner = &corners[index];
      *corner = (Vertex){.tone = tone, .heat = 1};
      corner->normal[axis] = side;
      for (int each = 0; each < 3; each++) {
        corner->position_m[each] = centre_m[each] + way[each] * size_m[each] / 2;
        corner->grain_m[(each + 5 - longest) % 3] = corner->position_m[each];
      }
    }
    mesh_add_facet(mesh, &(Facet){{corners[0], corners[1], corners[2]}}, error);
    mesh_add_facet(mesh, &(Facet){{corners[0], corners[2], corners[3]}}, error);
  }
}

// A cylinder whose two rims are rounded, which at the full radius is a capsule or a sphere.
typedef struct {
  float radius_m, half_height_m, rounding_m;
} Drum;

enum { DRUM_ARC = 20, DRUM_ROWS = 2 * DRUM_ARC + 5 };

static Vertex drum_at(const void *shape, float u, float v) {
  const Drum *drum = shape;
  const int row = (int)(v * DRUM_ROWS + 0.5f),
            from_end = row <= DRUM_ROWS / 2 ? row : DRUM_ROWS - row;
  const Phase around = phase_of(u),
              arc = phase_of(clamp((float)(from_end - 1) / DRUM_ARC, 0, 1) / 4);
  const bool flat_end = drum->rounding_m < drum->radius_m;
  float out_m = drum->radius_m - drum->rounding_m * (1 - arc.sine);
  float up_m = drum->half_height_m - drum->rounding_m * (1 - arc.cosine);
  if (from_end == 0) out_m = 0;
  if (from_end == 1 && !flat_end) out_m = 0.01f * drum->radius_m;
  // One more ring keeps the rim's normals off the straight side.
  if (from_end == DRUM_ARC + 2) up_m -= fminf(0.05f * drum->rounding_m, up_m);
  Vertex vertex = {
      .position_m = {out_m * around.cosine, out_m * around.sine, row == from_end ? -up_m : up_m},
      .tone = 0.5f,
      .heat = 1};
  memcpy(vertex.grain_m, vertex.position_m, sizeof vertex.grain_m);
  return vertex;
}

static void add_chair(Mesh *mesh, Error *error) {
  // Centre and size. Those off the middle have a twin on the other side.
  static const float parts[][6] = {
      {0.19f, -0.18f, 0.22f, 0.04f, 0.04f, 0.44f},    {0.19f, 0.19f, 0.47f, 0.04f, 0.04f, 0.94f},
      {0.19f, 0, 0.17f, 0.02f, 0.35f, 0.03f},         {0.19f, 0, 0.405f, 0.022f, 0.35f, 0.06f},
      {0, -0.18f, 0.405f, 0.35f, 0.022f, 0.06f},      {0, 0.19f, 0.405f, 0.35f, 0.022f, 0.06f},
      {0, 0, 0.17f, 0.37f, 0.022f, 0.026f},           {0, -0.015f, 0.45f, 0.082f, 0.42f, 0.022f},
      {0.09f, -0.015f, 0.45f, 0.082f, 0.42f, 0.022f}, {0.18f, -0.025f, 0.45f, 0.082f, 0.4f, 0.022f},
      {0, 0.19f, 0.88f, 0.35f, 0.02f, 0.075f},        {0, 0.19f, 0.57f, 0.35f, 0.02f, 0.04f},
      {0, 0.19f, 0.72f, 0.05f, 0.012f, 0.27f},        {0.1f, 0.19f, 0.72f, 0.03f, 0.012f, 0.27f}};
  for (int index = 0; index < 2 * COUNT_OF(parts); index++) {
    const float *part = parts[index / 2];
    if (index % 2 == 0 || part[0] != 0)
      add_box(mesh, (float[]){index % 2 ? -part[0] : part[0], part[1], part[2]}, part + 3,
              (float)(index * 7 % 11) / 10, error);
  }
}

static void add_shape(Object *object, Error *error) {
  Mesh *mesh = &object->mesh;
  const float radius_m = (float)object->radius_m, half_m = (float)object->length_m / 2;
  const int count = object->count;
  switch (object->shape) {
  case OBJECT_BOX:
    add_box(mesh, (float[3]){0},
            (float[]){(float)object->size_m[0], (float)object->size_m[1], (float)object->size_m[2]},
            0.5f, error);
    break;
  case OBJECT_SPHERE:
  case OBJECT_CAPSULE: {
    const Drum drum = {radius_m, radius_m + (object->shape == OBJECT_CAPSULE ? half_m : 0),
                       radius_m};
    mesh_add_sheet(mesh, drum_at, &drum, 72, DRUM_ROWS, error);
    break;
  }
  case OBJECT_CYLINDER:
    mesh_add_sheet(mesh, drum_at, &(Drum){radius_m, half_m, 0.15f * fminf(radius_m, half_m)}, 72,
                   DRUM_ROWS, error);
    break;
  case OBJECT_LOGS:
    add_logs(mesh, radius_m, count == AUTO ? 7 : count, error);
    break;
  case OBJECT_COALS:
    add_coals(mesh, radius_m, count == AUTO ? 260 : count, error);
    break;
  case OBJECT_STONES:
    add_stones(mesh, radius_m, count == AUTO ? 15 : count, error);
    break;
  case OBJECT_CHAIR:
    add_chair(mesh, error);
    break;
  default:
    break;
  }
}

static void settle_finish(Finish *finish, ObjectShape shape) {
  static const Material materials[] = {[OBJECT_GROUND] = MATERIAL_SOIL,
                                       [OBJECT_LOGS] = MATERIAL_BARK,
                                       [OBJECT_COALS] = MATERIAL_COAL,
                                       [OBJECT_STONES] = MATERIAL_STONE,
                                       [OBJECT_CHAIR] = MATERIAL_WOOD};
  static const double colours[][3] = {
      [MATERIAL_PLAIN] = {0.5, 0.5, 0.5},     [MATERIAL_SOIL] = {0.17, 0.14, 0.11},
      [MATERIAL_STONE] = {0.24, 0.235, 0.22}, [MATERIAL_WOOD] = {0.4, 0.24, 0.11},
      [MATERIAL_BARK] = {0.15, 0.105, 0.07},  [MATERIAL_COAL] = {0.025, 0.024, 0.023},
      [MATERIAL_WAX] = {0.85, 0.74, 0.55}};
  if (finish->material == AUTO) finish->material = (int)materials[shape];
  if (isnan(finish->colour[0]))
    memcpy(finish->colour, colours[finish->material], sizeof finish->colour);
  if (isnan(finish->glow_k)) finish->glow_k = 1300;
}

bool object_shape(Object *object, Error *error) {
  Mesh *mesh = &object->mesh;
  settle_finish(&object->finish, (ObjectShape)object->shape);
  if (mesh->boxes || object->shape == OBJECT_GROUND) return true;
  add_shape(object, error);
  const float factor = (float)object->scale;
  for (int index = 0; index < 3 * mesh->facet_count; index++) {
    Vertex *vertex = &mesh->facets[index / 3].corners[index % 3];
    for (int axis = 0; axis < 3; axis++)
      vertex->position_m[axis] *= factor, vertex->grain_m[axis] *= factor;
  }
  return !error->status && mesh_build_boxes(mesh, error);
}
