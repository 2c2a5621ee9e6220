#include "render/renderer.h"

#include "base/memory.h"
#include "render/camera.h"
#include "render/kd_tree.h"
#include "render/shader.h"

#include <stdlib.h>

typedef struct {
  float step_per_radius;       // where the march checks its own error
  float sheet_step_per_detail; // for a simulated flame sheet, where it does not
  float tolerance;
} Effort;

static const Effort EFFORTS[] = {[QUALITY_DRAFT] = {2.0f, 0.9f, 0.01f},
                                 [QUALITY_GOOD] = {0.9f, 0.45f, 0.001f},
                                 [QUALITY_FINAL] = {0.5f, 0.225f, 0.00025f}};

typedef struct {
  Shader shader;
  Buffer spheres;
  KdTree tree;
} LayerState;

struct Renderer {
  const Scene *scene;
  Effort effort;
  Device *device;
  Pool *pool;
  Camera camera;
  TreeScratch scratch;
  Buffer march_layers, planes;
  March march;
  MarchLayer drawn[MAX_LAYERS]; // this frame's layers that have particles
  LayerState layers[MAX_LAYERS];
};

Renderer *renderer_create(const Scene *scene, Quality quality, Device *device, Pool *pool,
                          Error *error) {
  Renderer *renderer = memory_zeroed(1, sizeof *renderer, error);
  if (!renderer) return NULL;
  renderer->scene = scene;
  renderer->effort = EFFORTS[quality];
  renderer->device = device;
  renderer->pool = pool;
  renderer->camera = camera_create(&scene->camera, scene->size_px);
  for (int index = 0; index < scene->layer_count; index++)
    shader_prepare(&scene->layers[index].shade, quality, &renderer->layers[index].shader);
  return renderer;
}

void renderer_destroy(Renderer *renderer) {
  if (!renderer) return;
  Device *device = renderer->device;
  for (int index = 0; index < renderer->scene->layer_count; index++) {
    device_release(device, &renderer->layers[index].spheres);
    kd_tree_release(device, &renderer->layers[index].tree);
  }
  tree_scratch_release(device, &renderer->scratch);
  device_release(device, &renderer->march_layers);
  device_release(device, &renderer->planes);
  free(renderer);
}

// Builds a layer's tree, and adds what it asks of the march to `march`.
static void prepare_layer(Renderer *renderer, LayerState *state, const Particles *particles,
                          March *march) {
  Device *device = renderer->device;
  const Shader *shader = &state->shader;
  const bool sheet = shader->model == MODEL_FLAME;
  SphereProjection job = {
      .particles = *particles,
      .view = march->view,
      .filing = kd_tree_begin(device, &renderer->scratch, &march->view, particles->count),
      .spheres = device_reserve(device, &state->spheres,
                                particles_stride(particles->count) * sizeof(Sphere)),
      .carries_colour = shader->model == MODEL_COLOUR,
      .depth_per_density = sheet ? 0
                                 : shader->extinction_per_m *
                                       (shader->falloff_degree == BIWEIGHT_DEGREE ? 16 / 15.0f : 1),
      .step_per_radius = renderer->effort.step_per_radius * (sheet ? 0.1f : 1)};
  camera_locate(&renderer->camera, particles->origin_m, job.origin_m);
  // One step for a whole simulated flame, no finer than its pixels need, so that tiles cannot
  // differ.
  if (sheet && particles->detail_m > 0)
    job.fixed_step_m = renderer->effort.sheet_step_per_detail *
                       fmaxf(particles->detail_m, 0.25f * job.origin_m[2] / job.view.focal_px);
  job.filing.first_octave =
      log2f(fmaxf(fabsf(job.origin_m[2]), 1e-6f)) - 512 / job.filing.cells_per_octave;
  run_sphere_project(device, &job, particles->count);

  MarchLayer *layer = &renderer->drawn[march->layer_count++];
  layer->spheres = job.spheres;
  layer->shader = *shader;
  kd_tree_build(device, &renderer->scratch, particles->count, &state->tree, layer);

  const int field_rows = FIELD_BINS * shader_channels(shader->model);
  if (field_rows > march->field_rows) march->field_rows = field_rows;
  if (!sheet) march->tolerance = renderer->effort.tolerance;
  if (job.fixed_step_m > 0 && (march->grid_m == 0 || job.fixed_step_m < march->grid_m))
    march->grid_m = job.fixed_step_m;
}

bool renderer_build_trees(Renderer *renderer, Particles *layers, Error *error) {
  Device *device = renderer->device;
  const int layer_count = renderer->scene->layer_count;
  pool_charge(renderer->pool, STAGE_TREE);
  March *march = &renderer->march;
  *march = (March){.view = renderer->camera.view, .opaque = renderer->effort.tolerance / 200};
  for (int index = 0; index < layer_count; index++) {
    if (layers[index].count == 0) continue;
    device_move_particles(device, &layers[index], true);
    prepare_layer(renderer, &renderer->layers[index], &layers[index], march);
  }
  march->layers = device_reserve(device, &renderer->march_layers, layer_count * sizeof(MarchLayer));
  device_copy(device, renderer->march_layers.data, renderer->drawn,
              march->layer_count * sizeof(MarchLayer));
  return device_finish(device, error);
}

bool renderer_march(Renderer *renderer, Error *error) {
  Device *device = renderer->device;
  March *march = &renderer->march;
  pool_charge(renderer->pool, STAGE_MARCH);
  // An odd count keeps the packets off each other's cache sets and shared-memory banks.
  march->rows_per_packet =
      (march->field_rows + (march->layer_count > 1 ? SLAB_PAIRS * PAIR_ROWS : 0)) | 1;
  Planes *image = &march->image;
  image->row = (int)round_up((size_t)march->view.width_px, WIDEST_LANES);
  image->plane = image->row * round_up((size_t)march->view.height_px, WIDEST_LANES);
  image->values = device_reserve(device, &renderer->planes, 4 * sizeof(float) * image->plane);
  const int across = (march->view.width_px + device->tile_width_px - 1) / device->tile_width_px;
  const int down = (march->view.height_px + device->tile_height_px - 1) / device->tile_height_px;
  run_march_tile(device, march, across * down);
  return device_finish(device, error);
}

static size_t image_bytes(const Image *image) {
  return image->row_bytes * (size_t)image->height_px;
}

bool renderer_develop(Renderer *renderer, Picture *picture, Error *error) {
  Device *device = renderer->device;
  const Scene *scene = renderer->scene;
  Image *image = &picture->image;
  pool_charge(renderer->pool, STAGE_FILM);
  Develop job = {.image = renderer->march.image,
                 .format = image->format,
                 .gain = (float)exp2(scene->exposure_stops),
                 .filmic = scene->tone == TONE_FILMIC};
  for (int channel = 0; channel < 3; channel++)
    job.background[channel] = (float)scene->background.colour[channel];
  image->width_px = scene->size_px[0];
  image->height_px = scene->size_px[1];
  image->row_bytes = (size_t)job.image.row * (size_t)image->format.depth_bits / 2;
  if (!image->pixels) image->pixels = memory_aligned(image_bytes(image), &device->error);
  job.words = device->shares_host_memory
                  ? (void *)image->pixels
                  : device_reserve(device, &picture->staged, image_bytes(image));
  run_film_develop(device, &job, job.image.row * image->height_px);
  return device_finish(device, error);
}

bool picture_fetch(Device *device, Picture *picture, Error *error) {
  if (picture->staged.data)
    device_copy(device, picture->image.pixels, picture->staged.data, image_bytes(&picture->image));
  return device_finish(device, error);
}

void picture_release(Device *device, Picture *picture) {
  free(picture->image.pixels);
  device_release(device, &picture->staged);
}
