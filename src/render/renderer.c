#include "render/renderer.h"

#include "base/memory.h"
#include "render/camera.h"
#include "render/kd_tree.h"
#include "render/shader.h"
#include "render/texture.h"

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
  Stamp stamp;
  Buffer projected, texels;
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
  bool mixes; // whether the march needs room to mix layers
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
  for (int index = 0; index < scene->layer_count; index++) {
    const Layer *layer = &scene->layers[index];
    LayerState *state = &renderer->layers[index];
    shader_prepare(&layer->shade, quality, &state->shader);
    state->stamp = (Stamp){.draw = layer->draw, .additive = layer->style.blend == BLEND_ADDITIVE};
    if (layer->draw == DRAW_SPRITES || layer->draw == DRAW_CROSSED)
      state->stamp.texture = texture_create(&layer->style, device, &state->texels);
  }
  return renderer;
}

void renderer_destroy(Renderer *renderer) {
  if (!renderer) return;
  Device *device = renderer->device;
  for (int index = 0; index < renderer->scene->layer_count; index++) {
    device_release(device, &renderer->layers[index].projected);
    device_release(device, &renderer->layers[index].texels);
    kd_tree_release(device, &renderer->layers[index].tree);
  }
  tree_scratch_release(device, &renderer->scratch);
  device_release(device, &renderer->march_layers);
  device_release(device, &renderer->planes);
  free(renderer);
}

// A simulated flame has one step throughout, so that tiles cannot differ. It is shorter in a
// close-up, where steps would show as bands, and longer if the flame's detail is lost in a pixel.
static float visible_detail_m(const Projection *layer) {
  const float detail_m = layer->particles.detail_m, distance_m = length(vector_of(layer->origin_m));
  const float pixel_m = 1 / pixels_per_m(&layer->view, distance_m);
  const float close_up_m = fminf(10 * pixel_m, layer->view.parallel ? detail_m : distance_m / 250);
  return fmaxf(clamp(close_up_m, 0.3f * detail_m, detail_m), 0.25f * pixel_m);
}

// These two project a layer for its tree, and add what it asks of the march.
static void project_spheres(Renderer *renderer, LayerState *state, Projection common,
                            MarchLayer *drawn) {
  const Shader *shader = &state->shader;
  const Particles *particles = &common.particles;
  March *march = &renderer->march;
  const bool sheet = shader->model == MODEL_FLAME;
  SphereProjection job = {
      .common = common,
      .spheres = device_reserve(renderer->device, &state->projected,
                                particles_stride(particles->count) * sizeof(Sphere)),
      .carries_colour = shader->model == MODEL_COLOUR,
      .takes_alpha = shader->model == MODEL_COLOUR || shader->model == MODEL_SMOKE,
      .depth_per_density = sheet ? 0
                                 : shader->extinction_per_m *
                                       (shader->falloff_degree == BIWEIGHT_DEGREE ? 16 / 15.0f : 1),
      .step_per_radius = renderer->effort.step_per_radius * (sheet ? 0.1f : 1)};
  if (sheet && particles->detail_m > 0)
    job.fixed_step_m = renderer->effort.sheet_step_per_detail * visible_detail_m(&common);
  run_sphere_project(renderer->device, &job, particles->count);
  drawn->spheres = job.spheres;

  const int field_rows = FIELD_BINS * shader_channels(shader->model);
  if (field_rows > march->field_rows) march->field_rows = field_rows;
  if (!sheet) march->tolerance = renderer->effort.tolerance;
  if (job.fixed_step_m > 0 && (march->grid_m == 0 || job.fixed_step_m < march->grid_m))
    march->grid_m = job.fixed_step_m;
}

static void project_flats(Renderer *renderer, const Layer *layer, LayerState *state,
                          Projection common, MarchLayer *drawn) {
  const Scene *scene = renderer->scene;
  const Style *style = &layer->style;
  const double trail_s = layer->draw == DRAW_STREAKS
                             ? scene->camera.shutter_degrees / 360 / scene->fps
                         : layer->draw == DRAW_LINES ? style->line_s
                                                     : 0;
  const FlatProjection job = {
      .common = common,
      .flats = device_reserve(renderer->device, &state->projected,
                              particles_stride(common.particles.count) * sizeof(Flat)),
      .shader = &renderer->march.layers[renderer->march.layer_count].shader,
      .draw = layer->draw,
      .size = (float)style->size,
      .opacity = (float)style->opacity,
      .width_px = (float)(style->width_px * scene->size_px[1] / 1080),
      .trail_s = (float)trail_s,
      .textured = state->stamp.texture.texels != NULL,
      .step_per_radius = state->stamp.additive ? 0 : 0.15f * renderer->effort.step_per_radius};
  device_copy(renderer->device, (void *)job.shader, &state->shader, sizeof state->shader);
  run_flat_project(renderer->device, &job, common.particles.count);
  drawn->flats = job.flats;
  if (!state->stamp.additive) renderer->march.tolerance = renderer->effort.tolerance;
}

static void prepare_layer(Renderer *renderer, int index, const Particles *particles) {
  Device *device = renderer->device;
  const Layer *layer = &renderer->scene->layers[index];
  LayerState *state = &renderer->layers[index];
  March *march = &renderer->march;
  Projection common = {
      .particles = *particles,
      .view = march->view,
      .filing = kd_tree_begin(device, &renderer->scratch, &march->view, particles->count),
      .thinning_m = (float)layer->thinning_m,
      .least_share = (float)layer->least_share};
  if (!device_ok(device)) return;
  camera_locate(&renderer->camera, particles->origin_m, common.origin_m);
  common.filing.first_octave =
      log2f(fmaxf(fabsf(common.origin_m[2]), 1e-6f)) - 512 / common.filing.cells_per_octave;
  MarchLayer drawn = {.stamp = state->stamp, .shader = state->shader};
  if (layer->draw == DRAW_VOLUME)
    project_spheres(renderer, state, common, &drawn);
  else
    project_flats(renderer, layer, state, common, &drawn);
  kd_tree_build(device, &renderer->scratch, particles->count, &state->tree, &drawn);
  device_copy(device, (void *)&march->layers[march->layer_count++], &drawn, sizeof drawn);
  renderer->mixes = march->layer_count > 1 || layer->draw != DRAW_VOLUME;
}

bool renderer_build_trees(Renderer *renderer, int frame, Particles *layers, Error *error) {
  Device *device = renderer->device;
  const Scene *scene = renderer->scene;
  pool_charge(renderer->pool, STAGE_TREE);
  renderer->camera = camera_at(scene, scene_time_s(scene, frame));
  renderer->march = (March){.view = renderer->camera.view,
                            .layers = device_reserve(device, &renderer->march_layers,
                                                     scene->layer_count * sizeof(MarchLayer)),
                            .opaque = renderer->effort.tolerance / 200,
                            .brute_force = scene->search == SEARCH_BRUTE};
  for (int index = 0; index < scene->layer_count; index++) {
    if (layers[index].count == 0 || !scene->layers[index].visible) continue;
    device_move_particles(device, &layers[index], true);
    prepare_layer(renderer, index, &layers[index]);
  }
  return device_finish(device, error);
}

bool renderer_march(Renderer *renderer, Error *error) {
  Device *device = renderer->device;
  March *march = &renderer->march;
  pool_charge(renderer->pool, STAGE_MARCH);
  // An odd count keeps the packets off each other's cache sets and shared-memory banks.
  march->rows_per_packet = (march->field_rows + (renderer->mixes ? SLAB_PAIRS * PAIR_ROWS : 0)) | 1;
  Planes *image = &march->image;
  image->row = (int)round_up((size_t)march->view.width_px, WIDEST_LANES);
  image->plane = image->row * round_up((size_t)march->view.height_px, WIDEST_LANES);
  image->values = device_reserve(device, &renderer->planes, 4 * sizeof(float) * image->plane);
  const int across = (march->view.width_px + device->tile_width_px - 1) / device->tile_width_px;
  const int down = (march->view.height_px + device->tile_height_px - 1) / device->tile_height_px;
  run_march_tile(device, march, across * down);
  return device_finish(device, error);
}

bool renderer_develop(Renderer *renderer, Picture *picture, Error *error) {
  pool_charge(renderer->pool, STAGE_FILM);
  picture_develop(renderer->device, renderer->scene, renderer->march.image, (Planes){0}, picture);
  return device_finish(renderer->device, error);
}
