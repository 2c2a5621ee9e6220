#include "formats/voxels.h"

#include "base/memory.h"
#include "formats/columns.h"

#include <stdlib.h>

enum {
  MOST_BLOCKS = 1 << 18,
  MOST_OVERLAPS = 1 << 26,
  KEY_BITS = 21,
  KEY_MIDDLE = 1 << (KEY_BITS - 1)
};
static const float LEAST_DENSITY = 1e-5f;

// A particle, in voxels.
typedef struct {
  float centre[3], reach[3];
  float to_ball[6]; // a lower triangle, by rows
  float density, carried[GRID_PLANES];
  const Shade *shade;
} Blob;

typedef struct {
  uint64_t block;
  int blob;
} Overlap;

typedef struct {
  Blob *blobs;
  int blob_count;
  Overlap *overlaps; // by block, then by blob
  int overlap_count, *starts;
  Voxels *voxels;
} Job;

// A sphere thinner than the grid can show is widened, and keeps its mass.
static Blob make_blob(const Particles *particles, int item, const Shade *shade,
                      const Voxels *voxels) {
  double m[6] = {0};
  for (int entry = 0; entry < 6; entry++)
    m[entry] = particle_shape(particles, entry, item) / voxels->voxel_m;
  const double thinnest = fmin(fmin(fabs(m[0]), fabs(m[2])), fabs(m[5])),
               more = fmax(1.5 * 1.5 - thinnest * thinnest, 0);
  const double spread[3] = {m[0] * m[0] + more, m[1] * m[1] + m[2] * m[2] + more,
                            m[3] * m[3] + m[4] * m[4] + m[5] * m[5] + more};
  const double xx = sqrt(spread[0]), yx = m[1] * m[0] / xx, zx = m[3] * m[0] / xx,
               yy = sqrt(spread[1] - yx * yx);
  const double zy = (m[3] * m[1] + m[4] * m[2] - zx * yx) / yy,
               zz = sqrt(spread[2] - zx * zx - zy * zy);
  const double inverse[6] = {1 / xx,          -yx / (xx * yy),
                             1 / yy,          (yx * zy - zx * yy) / (xx * yy * zz),
                             -zy / (yy * zz), 1 / zz};
  const double alpha = shade->model == MODEL_RAMP || shade->model == MODEL_FLAME
                           ? 1
                           : particle_value(particles, CHANNEL_ALPHA, item);
  Blob blob = {
      .shade = shade,
      .density = (float)(particle_value(particles, CHANNEL_DENSITY, item) * alpha *
                         fabs(m[0] * m[2] * m[5]) / (xx * yy * zz)),
      .carried = {[GRID_DENSITY] = 1,
                  [GRID_TEMPERATURE] = particle_value(particles, CHANNEL_TEMPERATURE, item)}};
  if (shade->model == MODEL_FLAME) blob.carried[GRID_FLAME] = (float)(1 / shade->sheet_density);
  for (int entry = 0; entry < 6; entry++) blob.to_ball[entry] = (float)inverse[entry];
  for (int axis = 0; axis < 3; axis++) {
    blob.centre[axis] = (float)((particles->origin_m[axis] - voxels->origin_m[axis] +
                                 particles->values[axis][item]) /
                                voxels->voxel_m);
    blob.reach[axis] = (float)sqrt(spread[axis]);
    blob.carried[GRID_VELOCITY + axis] = particle_value(particles, CHANNEL_VX + axis, item);
  }
  // Where there is no sheet of flame, whatever is hot enough to glow counts.
  if (shade->model == MODEL_RAMP)
    blob.carried[GRID_FLAME] = fminf(fmaxf((blob.carried[GRID_TEMPERATURE] - 900) / 900, 0), 1);
  return blob;
}

static int block_of(float voxel) { return (int)floorf(voxel / BLOCK_SIDE) + KEY_MIDDLE; }

// Counts the blocks that a blob's box touches, and lists them unless `to` is NULL.
static double list_overlaps(const Blob *blob, int index, Overlap *to) {
  int low[3], high[3];
  double count = 1;
  for (int axis = 0; axis < 3; axis++) {
    if (!(fabsf(blob->centre[axis]) + blob->reach[axis] < KEY_MIDDLE)) return INFINITY;
    low[axis] = block_of(ceilf(blob->centre[axis] - blob->reach[axis]));
    high[axis] = block_of(blob->centre[axis] + blob->reach[axis]);
    count *= high[axis] - low[axis] + 1;
  }
  for (uint64_t x = (uint64_t)low[0]; to && x <= (uint64_t)high[0]; x++)
    for (uint64_t y = (uint64_t)low[1]; y <= (uint64_t)high[1]; y++)
      for (uint64_t z = (uint64_t)low[2]; z <= (uint64_t)high[2]; z++)
        *to++ = (Overlap){(x << KEY_BITS | y) << KEY_BITS | z, index};
  return count;
}

static int compare_overlaps(const void *first, const void *second) {
  const Overlap *a = first, *b = second;
  return a->block != b->block ? a->block < b->block ? -1 : 1 : a->blob - b->blob;
}

static void add_blob(const Blob *blob, VoxelBlock *block) {
  const float *m = blob->to_ball, biweight = blob->shade->falloff == FALLOFF_BIWEIGHT ? 1.0f : 0.0f;
  const float first_z = (float)block->corner[2] - blob->centre[2];
  for (int x = 0; x < BLOCK_SIDE; x++)
    for (int y = 0; y < BLOCK_SIDE; y++) {
      const float dx = (float)(block->corner[0] + x) - blob->centre[0],
                  dy = (float)(block->corner[1] + y) - blob->centre[1];
      const float u = m[0] * dx, v = m[1] * dx + m[2] * dy, across = u * u + v * v;
      if (across >= 1) continue;
      float density[BLOCK_SIDE];
      for (int z = 0; z < BLOCK_SIDE; z++) {
        const float w = m[3] * dx + m[4] * dy + m[5] * (first_z + (float)z),
                    squared = across + w * w;
        const float s2 = squared < 1 ? squared : 1, step = 1 - s2 * (3 - 2 * sqrtf(s2));
        density[z] = blob->density * (step + biweight * ((1 - s2) * (1 - s2) - step));
      }
      for (int plane = 0; plane < GRID_PLANES; plane++)
        for (int z = 0; z < BLOCK_SIDE; z++)
          block->planes[plane][(x * BLOCK_SIDE + y) * BLOCK_SIDE + z] +=
              density[z] * blob->carried[plane];
    }
}

static void fill_blocks(const void *context, int begin, int end) {
  const Job *job = context;
  for (int index = begin; index < end; index++) {
    VoxelBlock *block = &job->voxels->blocks[index];
    const uint64_t key = job->overlaps[job->starts[index]].block;
    for (int axis = 0; axis < 3; axis++)
      block->corner[axis] =
          BLOCK_SIDE * ((int)(key >> (2 - axis) * KEY_BITS & (2 * KEY_MIDDLE - 1)) - KEY_MIDDLE);
    for (int at = job->starts[index]; at < job->starts[index + 1]; at++)
      add_blob(&job->blobs[job->overlaps[at].blob], block);
    for (int voxel = 0; voxel < BLOCK_VOXELS; voxel++) {
      float *density = &block->planes[GRID_DENSITY][voxel];
      if (*density < LEAST_DENSITY) *density = 0;
      for (int plane = GRID_TEMPERATURE; *density > 0 && plane < GRID_PLANES; plane++) {
        float *value = &block->planes[plane][voxel];
        *value = plane == GRID_FLAME ? fminf(*value, 1) : *value / *density;
      }
    }
  }
}

static bool make_blobs(const ParticleFrame *frame, Job *job, Error *error) {
  size_t count = 0;
  for (int index = 0; index < frame->scene->layer_count; index++)
    count += (size_t)frame->layers[index].count;
  job->blobs = memory_zeroed(count, sizeof(Blob), error);
  for (int index = 0; job->blobs && index < frame->scene->layer_count; index++) {
    const Layer *layer = &frame->scene->layers[index];
    for (int item = 0; layer->visible && item < frame->layers[index].count; item++) {
      job->blobs[job->blob_count] =
          make_blob(&frame->layers[index], item, &layer->shade, job->voxels);
      job->blob_count += job->blobs[job->blob_count].density > 0;
    }
  }
  return job->blobs && !interrupted(error);
}

// False if there are too many, or on an error.
static bool find_blocks(Job *job, Error *error) {
  double count = 0;
  for (int index = 0; index < job->blob_count; index++)
    count += list_overlaps(&job->blobs[index], index, NULL);
  if (count > MOST_OVERLAPS) return false;
  job->overlaps = memory_zeroed((size_t)count, sizeof(Overlap), error);
  job->starts = memory_zeroed(MOST_BLOCKS + 1, sizeof(int), error);
  if (!job->overlaps || !job->starts) return false;
  for (int index = 0; index < job->blob_count; index++)
    job->overlap_count +=
        (int)list_overlaps(&job->blobs[index], index, job->overlaps + job->overlap_count);
  qsort(job->overlaps, (size_t)job->overlap_count, sizeof(Overlap), compare_overlaps);
  int *blocks = &job->voxels->block_count;
  for (int at = 0; at < job->overlap_count; at++) {
    if (at && job->overlaps[at].block == job->overlaps[at - 1].block) continue;
    if (*blocks == MOST_BLOCKS) return false;
    job->starts[(*blocks)++] = at;
  }
  job->starts[*blocks] = job->overlap_count;
  return true;
}

// The same for every frame, as the camera's own settings are those of time 0.
static Voxels choose_grid(const Scene *scene) {
  const CameraSettings *camera = &scene->camera;
  Voxels voxels = {.voxel_m = scene->output.voxel_m};
  double squared = 0;
  for (int axis = 0; axis < 3; axis++)
    squared += pow(camera->eye_m[axis] - camera->look_at_m[axis], 2);
  if (isnan(voxels.voxel_m))
    voxels.voxel_m = 2 * sqrt(squared) * tan(camera->fov_degrees * M_PI / 360) / 200;
  const double stride_m = 65536 * voxels.voxel_m;
  for (int axis = 0; axis < 3; axis++)
    voxels.origin_m[axis] = stride_m * trunc(camera->look_at_m[axis] / stride_m);
  return voxels;
}

bool voxels_fill(const ParticleFrame *frame, const char *path, Voxels *voxels, Error *error) {
  *voxels = choose_grid(frame->scene);
  Job job = {.voxels = voxels};
  if (make_blobs(frame, &job, error) &&
      (find_blocks(&job, error) ||
       REJECT(error, "%s: voxels of %.3g m are too many for these particles; raise output.voxel",
              path, voxels->voxel_m)))
    voxels->blocks = memory_zeroed((size_t)voxels->block_count, sizeof(VoxelBlock), error);
  if (voxels->blocks) pool_loop(frame->pool, voxels->block_count, 4, fill_blocks, &job);
  free(job.blobs);
  free(job.overlaps);
  free(job.starts);
  return voxels->blocks && !interrupted(error);
}
