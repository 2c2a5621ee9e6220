#include "render/volumes.h"

#include "base/memory.h"
#include "render/planes_memory.h"
#include "render/shader.h"
#include "render/texture.h"

typedef struct {
  float step_per_radius;       // where the march checks its own error
  float sheet_step_per_detail; // for a simulated flame sheet, where it does not
  float tolerance;
} Effort;

static const Effort EFFORTS[] = {[QUALITY_DRAFT] = {2.0f, 0.9f, 0.01f},
                                 [QUALITY_GOOD] = {0.9f, 0.45f, 0.001f},
                                 [QUALITY_FINAL] = {0.5f, 0.225f, 0.00025f}};

void volumes_shade(Volumes *volumes, const Moment *moment) {
  const Scene *scene = moment->scene;
  for (int index = 0; index < scene->layer_count; index++) {
    const Layer *layer = &scene->layers[index];
    LayerState *state = &volumes->layers[index];
    tracks_pose(scene->tracks, &layer->style, sizeof layer->style, moment->time_s, &state->style);
    if (volumes->shaded && !tracks_find(scene->tracks, &layer->shade, sizeof layer->shade))
      continue;
    tracks_pose(scene->tracks, &layer->shade, sizeof layer->shade, moment->time_s, &state->shade);
    shader_prepare(&state->shade, moment->quality, &state->shader);
    device_copy(moment->device,
                device_reserve(moment->device, &state->device_shader, sizeof(Shader)),
                &state->shader, sizeof(Shader));
    if (volumes->shaded) continue;
    state->stamp = (Stamp){.draw = layer->draw, .additive = layer->style.blend == BLEND_ADDITIVE};
    if (layer->draw == DRAW_SPRITES || layer->draw == DRAW_CROSSED)
      state->stamp.texture = texture_create(&layer->style, moment->device, &state->texels);
  }
  volumes->shaded = true;
}

// A simulated flame has one step throughout, so that tiles cannot differ. It is shorter in a
// close-up, where steps would show as bands, and longer if the flame's detail is lost in a pixel.
static float sheet_step_m(const Moment *moment, int index) {
  const Layer *layer = &moment->scene->layers[index];
  const Projection seen = moment_projection(moment, index);
  const float detail_m = seen.particles.detail_m, distance_m = length(vector_of(seen.origin_m));
  if (layer->draw != DRAW_VOLUME || layer->shade.model != MODEL_FLAME || detail_m == 0) return 0;
  const float pixel_m = 1 / pixels_per_m(&seen.view, distance_m);
  const float close_up_m = fminf(10 * pixel_m, seen.view.parallel ? detail_m : distance_m / 250);
  return EFFORTS[moment->quality].sheet_step_per_detail *
         fmaxf(clamp(close_up_m, 0.3f * detail_m, detail_m), 0.25f * pixel_m);
}

// Gives each particle the colour that it scatters, after which it is drawn as any coloured one.
static void light_smoke(const Moment *moment, LayerState *state, const Lighting *lighting,
                        Particles *particles) {
  const size_t stride = particles_stride(particles->count);
  float *lit = device_reserve(moment->device, &state->lit, 3 * stride * sizeof(float));
  if (!device_ok(moment->device)) return;
  SmokeLight job = {.particles = *particles,
                    .lighting = *lighting,
                    .forward = (float)state->shade.forward,
                    .bounce = (float)state->shade.bounce};
  for (int axis = 0; axis < 3; axis++) {
    job.origin_m[axis] = (float)particles->origin_m[axis];
    job.eye_m[axis] =
        (float)(moment->camera.eye_m[axis] -
                (moment->camera.view.parallel ? 1e6 * moment->camera.axes[2][axis] : 0));
    job.albedo[axis] = (float)state->shade.colour[axis];
    particles->values[CHANNEL_RED + axis] = job.lit[axis] = lit + axis * stride;
  }
  run_smoke_light(moment->device, &job, particles->count);
}

// These two project a layer for its tree, and add what it asks of the march. The first returns the
// spheres if they are still round, and so alike wherever their centres and radii are.
static Sphere *project_spheres(Volumes *volumes, const Moment *moment, int index,
                               Projection common) {
  LayerState *state = &volumes->layers[index];
  const Effort *effort = &EFFORTS[moment->quality];
  const Shader *shader = &state->shader;
  const Particles *particles = &common.particles;
  March *march = &volumes->march;
  const bool sheet = shader->model == MODEL_FLAME,
             apart = !blurred_as_picture(&moment->scene->layers[index]);
  // Simulated smoke is smooth, so its steps need no checking.
  const bool smooth = shader->model == MODEL_SCATTER && particles->detail_m > 0;
  const SphereProjection job = {
      .common = common,
      .spheres = device_reserve(moment->device, &state->projected,
                                particles_stride(particles->count) * sizeof(Sphere)),
      .carries_colour = shader_channels(shader->model) > 2,
      .takes_alpha = takes_alpha(shader->model),
      .per_sheet_density = sheet ? shader->per_sheet_density : 0,
      .smears = apart && moment->settings.motion_blur,
      .defocuses = apart && moment->lens.radius_px_m > 0,
      .depth_per_density = sheet ? 0
                                 : shader->extinction_per_m *
                                       (shader->falloff_degree == BIWEIGHT_DEGREE ? 16 / 15.0f : 1),
      .widest_spacing_px = sheet ? 1 : 1 << COARSE_LEVELS,
      .step_per_radius = effort->step_per_radius * (sheet ? 0.1f : 1),
      .fixed_step_m = smooth ? 1.5f * effort->step_per_radius * particles->detail_m
                             : sheet_step_m(moment, index)};
  run_sphere_project(moment->device, &job, particles->count);
  state->drawn.spheres = job.spheres;
  if (shader->falloff_degree == BIWEIGHT_DEGREE) state->drawn.net_step_m = job.fixed_step_m;

  const int field_rows = FIELD_BINS * shader_channels(shader->model);
  if (field_rows > march->field_rows) march->field_rows = field_rows;
  if (!sheet && !smooth) march->tolerance = effort->tolerance;
  return job.smears || particles->values[CHANNEL_SHAPE_XX] ? NULL : job.spheres;
}

static void project_flats(Volumes *volumes, const Moment *moment, int index, Projection common,
                          bool hidden) {
  LayerState *state = &volumes->layers[index];
  const Effort *effort = &EFFORTS[moment->quality];
  const Style *style = &state->style;
  const int draw = state->stamp.draw;
  const FlatProjection job = {
      .common = common,
      .flats = device_reserve(moment->device, &state->projected,
                              particles_stride(common.particles.count) * sizeof(Flat)),
      .shader = state->device_shader.data,
      .draw = draw,
      .size = (float)style->size,
      .opacity = (float)style->opacity,
      .width_px = (float)(style->width_px * moment->scene->size_px[1] / 1080),
      .trail_s = draw == DRAW_STREAKS ? common.shutter.seconds
                 : draw == DRAW_LINES ? (float)style->line_s
                                      : 0,
      .textured = state->stamp.texture.texels != NULL,
      .step_per_radius = state->stamp.additive ? 0 : 0.15f * effort->step_per_radius,
      .hidden = hidden,
      .grid_m = volumes->march.grid_m};
  run_flat_project(moment->device, &job, common.particles.count);
  state->drawn.flats = job.flats;
  if (!state->stamp.additive) volumes->march.tolerance = effort->tolerance;
}

void volumes_build(Volumes *volumes, const Moment *moment, const Lighting *lighting, bool hidden) {
  Device *device = moment->device;
  const Scene *scene = moment->scene;
  March *march = &volumes->march;
  *march = (March){.view = moment->camera.view,
                   .layers = device_reserve(device, &volumes->march_layers,
                                            (scene->layer_count + 1) * sizeof(MarchLayer)),
                   .opaque = EFFORTS[moment->quality].tolerance / 200,
                   .coarse_tolerance = 1.5f * EFFORTS[moment->quality].tolerance,
                   .brute_force = scene->search == SEARCH_BRUTE};
  for (int index = 0; index < scene->layer_count; index++) {
    const float step_m = moment_shows(moment, index) ? sheet_step_m(moment, index) : 0;
    if (step_m > 0 && (march->grid_m == 0 || step_m < march->grid_m)) march->grid_m = step_m;
  }
  for (int index = 0; index < scene->layer_count; index++) {
    if (!moment_shows(moment, index)) continue;
    LayerState *state = &volumes->layers[index];
    Projection common = moment_projection(moment, index);
    if (state->shader.model == MODEL_SCATTER)
      light_smoke(moment, state, lighting, &common.particles);
    common.filing = kd_tree_begin(device, &volumes->scratch, &march->view, common.particles.count);
    if (!device_ok(device)) return;
    common.filing.first_octave =
        log2f(fmaxf(fabsf(common.origin_m[2]), 1e-6f)) - 512 / common.filing.cells_per_octave;
    state->drawn = (MarchLayer){.stamp = state->stamp, .shader = state->shader};
    Sphere *round = NULL;
    if (state->stamp.draw == DRAW_VOLUME)
      round = project_spheres(volumes, moment, index, common);
    else
      project_flats(volumes, moment, index, common, hidden);
    kd_tree_build(device, &volumes->scratch, &common.particles, round, &state->tree, &state->drawn);
  }
}

// Returns whether any of them is soft enough to be worth a coarse march.
static bool choose_layers(Volumes *volumes, const Moment *moment, MarchOrder order, March *march) {
  bool mixes = false, soft = false;
  for (int index = 0; index < moment->scene->layer_count; index++) {
    if (!moment_shows(moment, index)) continue;
    MarchLayer drawn = volumes->layers[index].drawn;
    drawn.dark = !(order.shown >> index & 1) ||
                 (order.temperature && (drawn.flats || !shader_show_temperature(&drawn.shader)));
    if (drawn.dark && drawn.flats && drawn.stamp.additive) continue;
    device_copy(moment->device, (void *)&march->layers[march->layer_count++], &drawn, sizeof drawn);
    mixes |= march->layer_count > 1 || drawn.flats;
    soft |= layer_is_soft(&drawn) && (!drawn.dark || order.whole_alpha);
  }
  // An odd count keeps the packets off each other's cache sets and shared-memory banks.
  march->rows_per_packet = (march->field_rows + (mixes ? SLAB_PAIRS * PAIR_ROWS : 0)) | 1;
  return soft;
}

static void march_image(Device *device, March *march, Planes image, int spacing_px) {
  march->image = image;
  march->spacing_px = spacing_px;
  run_march_tile(device, march,
                 image.row / device->tile_width_px *
                     ((image.height_px + device->tile_height_px - 1) / device->tile_height_px));
}

void volumes_march(Volumes *volumes, const Moment *moment, MarchOrder order, Planes image) {
  static const float rotated_grid_px[4][2] = {
      {0.125f, 0.375f}, {0.375f, -0.125f}, {-0.125f, -0.375f}, {-0.375f, 0.125f}};
  Device *device = moment->device;
  March march = volumes->march;
  if (!device_ok(device)) return;
  march.deep = order.deep;
  march.whole_alpha = order.whole_alpha;
  const bool soft = choose_layers(volumes, moment, order, &march) && !order.every_pixel;
  for (int level = soft ? COARSE_LEVELS : 0; level > 0; level--) {
    march_image(device, &march,
                planes_reserve(device, &volumes->coarse[level - 1],
                               ((image.width_px - 1) >> level) + 1,
                               ((image.height_px - 1) >> level) + 1, 4 + order.deep),
                1 << level);
    march.coarse = march.image;
  }
  march.barrier = order.barrier;
  const int rays = moment->film.antialias ? COUNT_OF(rotated_grid_px) : 1;
  for (int ray = 0; ray < rays; ray++) {
    if (rays > 1) memcpy(march.offset_px, rotated_grid_px[ray], sizeof march.offset_px);
    march.earlier_rays = ray;
    march_image(device, &march, image, 1);
  }
}

void volumes_release(Volumes *volumes, Device *device) {
  for (LayerState *state = volumes->layers; state < volumes->layers + MAX_LAYERS; state++) {
    device_release(device, &state->device_shader);
    device_release(device, &state->projected);
    device_release(device, &state->texels);
    device_release(device, &state->lit);
    kd_tree_release(device, &state->tree);
  }
  for (int level = 0; level < COARSE_LEVELS; level++)
    device_release(device, &volumes->coarse[level]);
  tree_scratch_release(device, &volumes->scratch);
  device_release(device, &volumes->march_layers);
}
