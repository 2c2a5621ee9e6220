#include "formats/mesh_file.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/build_options.h"
#include "formats/ply.h"
#include "model/settings.h"
#include "shapes/mesh_building.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_MESH_BYTES = 256 << 20 };
static const float FARTHEST_CORNER = 1e7f;

#if HAVE_MESHES
#include "formats/assimp_file.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

static bool copy_triangles(const char *path, const struct aiScene *scene, float **corners,
                           int *count, Error *error) {
  size_t faces = 0;
  for (unsigned index = 0; index < scene->mNumMeshes; index++)
    faces += scene->mMeshes[index]->mNumFaces;
  if (faces > MAX_TRIANGLES)
    return REJECT(error, "%s: %zu triangles are more than the limit of %d", path, faces,
                  MAX_TRIANGLES);
  struct aiVector3D *to = memory_zeroed(3 * faces + 1, sizeof *to, error);
  *corners = (float *)to;
  for (unsigned index = 0; to && index < scene->mNumMeshes; index++) {
    const struct aiMesh *part = scene->mMeshes[index];
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
      for (int corner = 0; corner < 3 && face->mNumIndices == 3; corner++)
        *to++ = part->mVertices[face->mIndices[corner]];
      *count += face->mNumIndices == 3;
    }
  }
  return *corners;
}

static bool import_triangles(const char *path, float **corners, int *count, Error *error) {
  const unsigned steps =
      aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices;
  const struct aiScene *scene = assimp_import(path, steps);
  const bool ok =
      scene ? copy_triangles(path, scene, corners, count, error)
            : REJECT(error, "%s: cannot read a mesh from it: %s", path, aiGetErrorString());
  aiReleaseImport(scene);
  return ok;
}
#else
static bool import_triangles(const char *path, float **corners, int *count, Error *error) {
  *corners = NULL, *count = 0;
  return REJECT(error, "%s: this build reads only PLY meshes; OBJ and glTF need -Dmeshes=enabled",
                path);
}
#endif

static int compare_corners(const void *a, const void *b) {
  const Vertex *first = *(Vertex *const *)a, *second = *(Vertex *const *)b;
  for (int axis = 0; axis < 3; axis++)
    if (first->position_m[axis] != second->position_m[axis])
      return first->position_m[axis] < second->position_m[axis] ? -1 : 1;
  return (first > second) - (first < second);
}

// Each corner starts with its facet's normal, and takes the mean of those at its place that are
// within 40 degrees of it. Beyond a few dozen at one place, the rest are left out.
static bool smooth_normals(Mesh *mesh, Error *error) {
  enum { NEIGHBOURS = 32 };
  const int count = 3 * mesh->facet_count;
  Vertex **corners = (Vertex **)memory_zeroed((size_t)count, sizeof(void *), error);
  Vector *means = memory_zeroed((size_t)count, sizeof *means, error);
  for (int index = 0; corners && index < count; index++)
    corners[index] = &mesh->facets[index / 3].corners[index % 3];
  if (corners) qsort((void *)corners, (size_t)count, sizeof(void *), compare_corners);
  for (int index = 0; corners && means && index < count; index++) {
    const Vector own = vector_of(corners[index]->normal),
                 at = vector_of(corners[index]->position_m);
    means[index] = own;
    for (int way = -1; way <= 1; way += 2)
      for (int other = index + way;
           other >= 0 && other < count && abs(other - index) < NEIGHBOURS &&
           length(subtract(vector_of(corners[other]->position_m), at)) == 0;
           other += way)
        if (dot(own, vector_of(corners[other]->normal)) > 0.766f)
          means[index] = add(means[index], vector_of(corners[other]->normal));
  }
  for (int index = 0; corners && means && index < count; index++)
    vector_store(normalise(means[index]), corners[index]->normal);
  free((void *)corners), free(means);
  return !error->status;
}

static void add_triangle(const char *path, const float *numbers, bool y_up, Mesh *mesh,
                         Error *error) {
  Facet facet;
  Vector at[3];
  for (int corner = 0; corner < 3; corner++, numbers += 3) {
    at[corner] = y_up ? vector(numbers[0], -numbers[2], numbers[1]) : vector_of(numbers);
    if (!(length(at[corner]) < FARTHEST_CORNER))
      error_set(error, STATUS_BAD_INPUT,
                "%s: a vertex is not a number, or is beyond the limit of %g from the origin", path,
                FARTHEST_CORNER);
  }
  for (int corner = 0; corner < 3; corner++) {
    Vertex *vertex = &facet.corners[corner];
    *vertex = (Vertex){.tone = 0.5f, .heat = 1};
    vector_store(at[corner], vertex->position_m);
    vector_store(at[corner], vertex->grain_m);
    vector_store(
        normalise(cross(normalise(subtract(at[1], at[0])), normalise(subtract(at[2], at[0])))),
        vertex->normal);
  }
  mesh_add_facet(mesh, &facet, error);
}

bool mesh_file_read(const char *path, int up, Mesh *mesh, Error *error) {
  const char *extension = path_extension(path);
  const bool ply = strcasecmp(extension, ".ply") == 0;
  struct stat status;
  if (text_choice(".obj|.gltf|.glb|.ply", extension) < 0)
    return REJECT(error, "%s: a mesh is an .obj, .gltf, .glb or .ply file", path);
  if (stat(path, &status) == 0 && (status.st_size == 0 || status.st_size > MAX_MESH_BYTES))
    return status.st_size ? REJECT(error, "%s: larger than the limit of %d MB for a mesh", path,
                                   MAX_MESH_BYTES >> 20)
                          : REJECT(error, "%s: the mesh is empty", path);
  float *corners = NULL;
  int count = 0;
  const bool read = ply ? ply_read_triangles(path, &corners, &count, MAX_TRIANGLES, error)
                        : import_triangles(path, &corners, &count, error);
  for (int index = 0; read && !error->status && index < count; index++)
    add_triangle(path, corners + (size_t)9 * index, up == AUTO ? !ply : up == UP_Y, mesh, error);
  free(corners);
  return !error->status &&
         (mesh->facet_count ||
          REJECT(error, "%s: the mesh is empty: it has no faces with any area", path)) &&
         smooth_normals(mesh, error);
}
