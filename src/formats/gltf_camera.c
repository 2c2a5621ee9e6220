// The first camera of a glTF file, through Assimp, sampled at every frame of its animation.
#include "base/memory.h"
#include "base/sequence.h"
#include "formats/build_options.h"
#include "formats/camera_poses.h"

#if HAVE_MESHES
#include "formats/assimp_file.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <assimp/version.h>

typedef struct aiVector3D Vector3;
static const double TICKS_PER_S = 1000;

static const struct aiNode *find_node(const struct aiNode *node, const char *name) {
  const struct aiNode *found = strcmp(node->mName.data, name) == 0 ? node : NULL;
  for (unsigned child = 0; !found && child < node->mNumChildren; child++)
    found = find_node(node->mChildren[child], name);
  return found;
}

static const struct aiNodeAnim *find_motion(const struct aiScene *scene,
                                            const struct aiNode *node) {
  for (unsigned index = 0; index < scene->mNumAnimations; index++)
    for (unsigned channel = 0; channel < scene->mAnimations[index]->mNumChannels; channel++) {
      const struct aiNodeAnim *motion = scene->mAnimations[index]->mChannels[channel];
      if (strcmp(motion->mNodeName.data, node->mName.data) == 0) return motion;
    }
  return NULL;
}

typedef struct {
  unsigned before, after;
  float share;
} Between;

// Both kinds of key start with their time.
static double key_ticks(const void *keys, size_t size, unsigned index) {
  return *(const double *)((const char *)keys + index * size);
}

static Between find_keys(const void *keys, size_t size, unsigned count, double ticks) {
  Between found = {0, count - 1, 0};
  while (found.after - found.before > 1) {
    const unsigned middle = (found.before + found.after) / 2;
    *(key_ticks(keys, size, middle) <= ticks ? &found.before : &found.after) = middle;
  }
  const double start = key_ticks(keys, size, found.before),
               span = key_ticks(keys, size, found.after) - start;
  if (span > 0) found.share = (float)fmin(fmax((ticks - start) / span, 0), 1);
  return found;
}

static void sample_vector(const struct aiVectorKey *keys, unsigned count, double ticks,
                          Vector3 *value) {
  if (!count) return;
  const Between at = find_keys(keys, sizeof *keys, count, ticks);
  *value = keys[at.after].mValue;
  aiVector3Subtract(value, &keys[at.before].mValue);
  aiVector3Scale(value, at.share);
  aiVector3Add(value, &keys[at.before].mValue);
}

// Takes a point and two directions from the node's space to its parent's.
static void to_parent(const struct aiScene *scene, const struct aiNode *node, double ticks,
                      Vector3 vectors[3]) {
  Vector3 scale, position;
  struct aiQuaternion rotation;
  aiDecomposeMatrix(&node->mTransformation, &scale, &rotation, &position);
  const struct aiNodeAnim *motion = find_motion(scene, node);
  if (motion) {
    sample_vector(motion->mPositionKeys, motion->mNumPositionKeys, ticks, &position);
    sample_vector(motion->mScalingKeys, motion->mNumScalingKeys, ticks, &scale);
  }
  if (motion && motion->mNumRotationKeys) {
    const struct aiQuatKey *keys = motion->mRotationKeys;
    const Between at = find_keys(keys, sizeof *keys, motion->mNumRotationKeys, ticks);
    aiQuaternionInterpolate(&rotation, &keys[at.before].mValue, &keys[at.after].mValue, at.share);
  }
  struct aiMatrix3x3 turn;
  aiQuaternionNormalize(&rotation);
  aiMatrix3FromQuaternion(&turn, &rotation);
  for (int index = 0; index < 3; index++) {
    aiVector3SymMul(&vectors[index], &scale);
    aiTransformVecByMatrix3(&vectors[index], &turn);
  }
  aiVector3Add(&vectors[0], &position);
}

// Assimp gives what does not move one key at time 0.
static void widen(double range[2], const void *keys, size_t size, unsigned count) {
  if (count < 2) return;
  range[0] = fmin(range[0], key_ticks(keys, size, 0));
  range[1] = fmax(range[1], key_ticks(keys, size, count - 1));
}

// Before 5.3, Assimp multiplied the file's vertical angle itself by the aspect.
static double vertical_fov_degrees(const struct aiCamera *camera) {
  const double aspect = camera->mAspect > 0 ? camera->mAspect : 1, across = camera->mHorizontalFOV;
  const bool old = aiGetVersionMajor() == 5 && aiGetVersionMinor() < 3;
  return (old ? across / aspect : 2 * atan(tan(across / 2) / aspect)) * 180 / M_PI;
}

static bool sample_camera(const char *path, const struct aiScene *scene, double fps, Poses *poses,
                          Error *error) {
  const struct aiCamera *camera = scene->mNumCameras ? scene->mCameras[0] : NULL;
  const struct aiNode *own =
      camera && scene->mRootNode ? find_node(scene->mRootNode, camera->mName.data) : NULL;
  if (!own)
    return REJECT(error, "%s: the file has no camera; tick Cameras when exporting it", path);
  double ticks[2] = {INFINITY, 0};
  for (const struct aiNode *node = own; node; node = node->mParent) {
    const struct aiNodeAnim *motion = find_motion(scene, node);
    if (!motion) continue;
    widen(ticks, motion->mPositionKeys, sizeof(struct aiVectorKey), motion->mNumPositionKeys);
    widen(ticks, motion->mRotationKeys, sizeof(struct aiQuatKey), motion->mNumRotationKeys);
    widen(ticks, motion->mScalingKeys, sizeof(struct aiVectorKey), motion->mNumScalingKeys);
  }
  // Blender puts frame n at n / fps; most others start at time 0.
  const double first_frame = ticks[0] > 0 ? 0 : 1, last = ceil(ticks[1] / TICKS_PER_S * fps);
  if (!(last <= MAX_FRAME))
    return REJECT(error, "%s: more than the limit of %d frames", path, MAX_FRAME);
  poses->poses = memory_zeroed((size_t)last + 1, sizeof(Pose), error);
  if (camera->mOrthographicWidth > 0)
    poses->extent = 2 * camera->mOrthographicWidth / camera->mAspect;
  for (; poses->poses && poses->count <= last; poses->count++) {
    Vector3 at[3] = {{0, 0, 0}, {0, 0, -1}, {1, 0, 0}};
    for (const struct aiNode *node = own; node; node = node->mParent)
      to_parent(scene, node, poses->count * TICKS_PER_S / fps, at);
    poses->poses[poses->count] = (Pose){first_frame + poses->count,
                                        {at[0].x, at[0].y, at[0].z},
                                        {at[1].x, at[1].y, at[1].z},
                                        {at[2].x, at[2].y, at[2].z},
                                        poses->extent ? 0 : vertical_fov_degrees(camera)};
  }
  return poses->poses != NULL;
}

bool gltf_camera_read(const char *path, double fps, Poses *poses, Error *error) {
  const struct aiScene *scene = assimp_import(path, 0);
  const bool ok = scene ? sample_camera(path, scene, fps, poses, error)
                        : REJECT(error, "%s: cannot read it as glTF: %s", path, aiGetErrorString());
  aiReleaseImport(scene);
  return ok;
}
#else
bool gltf_camera_read(const char *path, double fps, Poses *poses, Error *error) {
  (void)fps, (void)poses;
  return REJECT(
      error, "%s: this build of Brazier was made without meshes, whose library reads glTF", path);
}
#endif
