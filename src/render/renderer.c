#include "render/renderer.h"

#include "base/memory.h"
#include "render/blackbody.h"
#include "render/optics.h"
#include "render/planes_memory.h"
#include "render/plate.h"

#include <stdlib.h>

struct Renderer {
  Moment moment;
  Pool *pool;
  Volumes volumes;
  Lamps lamps;
  Surfaces surfaces;
  Optics optics;
  Planes plate, plate_depth, bent_plate, beauty;
  Buffer plate_memory[3], beauty_memory, pass_memory, more_memory;
  // Bits for the scene's layers.
  uint64_t scattering, blurred_as_picture, absorbing;
  bool hidden; // whether objects or a plate's depth stand in the way
};

static const uint64_t ALL_LAYERS = ~(uint64_t)0;

Renderer *renderer_create(const Scene *scene, Quality quality, Device *device, Pool *pool,
                          Error *error) {
  Renderer *renderer = memory_zeroed(1, sizeof *renderer, error);
  if (!renderer) return NULL;
  renderer->moment = (Moment){.device = device, .scene = scene, .quality = quality};
  renderer->pool = pool;
  solids_start(&renderer->surfaces.solids, device, scene, false);
  for (int index = 0; index < scene->layer_count; index++) {
    const Layer *layer = &scene->layers[index];
    const uint64_t bit = (uint64_t)(layer->visible != 0) << index;
    if (layer->shade.model == MODEL_SCATTER) renderer->scattering |= bit;
    if (blurred_as_picture(layer)) renderer->blurred_as_picture |= bit;
    if (layer->draw == DRAW_VOLUME || layer->style.blend == BLEND_OVER) renderer->absorbing |= bit;
  }
  return renderer;
}

void renderer_destroy(Renderer *renderer) {
  if (!renderer) return;
  Device *device = renderer->moment.device;
  volumes_release(&renderer->volumes, device);
  lamps_release(&renderer->lamps, device);
  surfaces_release(&renderer->surfaces, device);
  optics_release(&renderer->optics, device);
  for (int index = 0; index < COUNT_OF(renderer->plate_memory); index++)
    device_release(device, &renderer->plate_memory[index]);
  device_release(device, &renderer->beauty_memory);
  device_release(device, &renderer->pass_memory);
  device_release(device, &renderer->more_memory);
  free(renderer);
}

bool renderer_set_plate(Renderer *renderer, const Image *colour, const Image *depth, Error *error) {
  Device *device = renderer->moment.device;
  const int *size_px = renderer->moment.scene->size_px;
  renderer->plate = plate_upload(device, &renderer->plate_memory[0], colour, size_px, false);
  renderer->plate_depth = plate_upload(device, &renderer->plate_memory[1], depth, size_px, true);
  return device_finish(device, error);
}

bool renderer_build_trees(Renderer *renderer, int frame, Particles *layers, Error *error) {
  Moment *moment = &renderer->moment;
  const Solids *solids = &renderer->surfaces.solids.solids;
  pool_charge(renderer->pool, STAGE_TREE);
  moment_set(moment, frame, layers);
  for (int index = 0; index < moment->scene->layer_count; index++)
    device_move_particles(moment->device, &layers[index], true);
  renderer->hidden = solids->count || renderer->plate_depth.values;
  volumes_shade(&renderer->volumes, moment);
  surfaces_pose(&renderer->surfaces, moment, moment->shutter.seconds);
  if (solids->count || renderer->scattering)
    lamps_gather(&renderer->lamps, moment, &renderer->volumes);
  renderer->lamps.smoke.solids = *solids;
  volumes_build(&renderer->volumes, moment, &renderer->lamps.smoke,
                renderer->hidden || moment->scene->output.passes >> (PASS_DEPTH - 1) & 1);
  return device_finish(moment->device, error);
}

static Planes reserve_picture(const Renderer *renderer, Buffer *buffer, int planes) {
  const int *size_px = renderer->moment.scene->size_px;
  return planes_reserve(renderer->moment.device, buffer, size_px[0], size_px[1], planes);
}

static void march(Renderer *renderer, MarchOrder order, Planes image) {
  pool_charge(renderer->pool, STAGE_MARCH);
  order.barrier = renderer->surfaces.job.image;
  volumes_march(&renderer->volumes, &renderer->moment, order, image);
  pool_charge(renderer->pool, STAGE_FILM);
}

// The ripples are as large, and rise as fast, as the eddies of the first flame.
static void set_haze(Renderer *renderer, Compose *job) {
  const Moment *moment = &renderer->moment;
  int flame = 0;
  while (flame < moment->scene->layer_count &&
         !(moment_shows(moment, flame) && moment->scene->layers[flame].shade.model == MODEL_FLAME))
    flame++;
  if (moment->film.haze == 0 || flame == moment->scene->layer_count) return;
  const Projection seen = moment_projection(moment, flame);
  const float detail_m = flame_detail_m(&seen.particles),
              detail_px = detail_m * pixels_per_m(&seen.view, length(vector_of(seen.origin_m)));
  const double turns = moment->time_s / sqrtf(detail_m);
  job->haze_px = 0.5f * (float)moment->film.haze * detail_px;
  job->ripples_per_px = 1 / (10 * detail_px);
  job->rise = (float)fmod(1.5 * turns, 4096);
  job->change = (float)fmod(0.4 * turns, 4096);
}

static Compose composition(Renderer *renderer, Planes image) {
  const Moment *moment = &renderer->moment;
  Compose job = {
      .to = image, .surfaces = renderer->surfaces.job.image, .depth_unit_m = moment->lens.focus_m};
  double gain[3];
  white_balance(moment->film.white_k, gain);
  for (int channel = 0; channel < 3; channel++)
    job.gain[channel] = (float)(gain[channel] * exp2(moment->film.exposure_stops));
  set_haze(renderer, &job);
  if (job.haze_px > 0 || (moment->settings.motion_blur && renderer->blurred_as_picture))
    job.field = optics_volume_field(&renderer->optics, moment, moment->shutter,
                                    renderer->blurred_as_picture);
  return job;
}

// The light of some layers, and perhaps of the objects, with the whole picture's alpha.
static Planes expose(Renderer *renderer, Buffer *buffer, uint64_t shown, bool lit_surfaces) {
  const Moment *moment = &renderer->moment;
  const uint64_t late = renderer->blurred_as_picture;
  const bool smears = late && moment->settings.motion_blur,
             defocuses = late && moment->lens.radius_px_m > 0;
  const Planes image = reserve_picture(renderer, buffer, 4 + defocuses);
  march(renderer,
        (MarchOrder){.shown = smears || defocuses ? shown & late : shown,
                     .whole_alpha = true,
                     .deep = defocuses},
        image);
  Compose job = composition(renderer, image);
  if (!device_ok(moment->device)) return image;
  if (defocuses) optics_defocus(&renderer->optics, moment, image, PLANE_DEPTH, false);
  if (smears)
    optics_smear(&renderer->optics, moment, image, job.field,
                 renderer->hidden ? plane_at(&job.surfaces, PLANE_NEAR, 0, 0) : NULL);
  if ((smears || defocuses) && __builtin_popcountll(late) < moment->scene->layer_count) {
    job.more = reserve_picture(renderer, &renderer->more_memory, 4);
    job.more_has_alpha = renderer->absorbing & ~late;
    march(renderer, (MarchOrder){.shown = shown & ~late, .whole_alpha = job.more_has_alpha},
          job.more);
  }
  job.surface_gain = lit_surfaces;
  if (buffer == &renderer->beauty_memory) {
    job.plate = renderer->bent_plate = renderer->plate;
    if (job.plate.values && job.haze_px > 0)
      job.bent_plate = renderer->bent_plate =
          reserve_picture(renderer, &renderer->plate_memory[2], 3);
  }
  if (job.surfaces.values || job.more.values || job.bent_plate.values || job.gain[0] != 1 ||
      job.gain[2] != 1)
    run_compose(moment->device, &job, planes_pixels(&image));
  return image;
}

static Planes expose_data(Renderer *renderer, Pass pass) {
  const Moment *moment = &renderer->moment;
  const Planes image = reserve_picture(renderer, &renderer->pass_memory, 5);
  march(renderer,
        (MarchOrder){.shown = ALL_LAYERS,
                     .whole_alpha = true,
                     .every_pixel = true,
                     .temperature = pass == PASS_TEMPERATURE,
                     .deep = pass == PASS_DEPTH},
        image);
  Compose job = composition(renderer, image);
  job.data = DATA_DEPTH + (int)(pass - PASS_DEPTH);
  if (pass == PASS_MOTION) {
    const Shutter frame = moment_shutter(moment, moment->frame_s);
    surfaces_pose(&renderer->surfaces, moment, frame.seconds);
    job.field = optics_volume_field(&renderer->optics, moment, frame, ALL_LAYERS);
    if (renderer->hidden)
      job.surface_field =
          optics_surface_field(&renderer->optics, moment, frame, &renderer->surfaces.job);
  }
  run_compose(moment->device, &job, planes_pixels(&image));
  return image;
}

bool renderer_march(Renderer *renderer, Error *error) {
  const Moment *moment = &renderer->moment;
  Surfaces *surfaces = &renderer->surfaces;
  pool_charge(renderer->pool, STAGE_MARCH);
  if (renderer->hidden) surfaces_draw(surfaces, moment, &renderer->lamps, renderer->plate_depth);
  pool_charge(renderer->pool, STAGE_FILM);
  const bool drawn = surfaces->solids.solids.count && device_ok(moment->device);
  if (drawn && moment->lens.radius_px_m > 0)
    optics_defocus(&renderer->optics, moment, surfaces->job.image, PLANE_NEAR, true);
  if (drawn && moment->settings.motion_blur && (moment->camera_moves || surfaces->solids.moving))
    optics_smear(&renderer->optics, moment, surfaces->job.image,
                 optics_surface_field(&renderer->optics, moment, moment->shutter, &surfaces->job),
                 NULL);
  renderer->beauty = expose(renderer, &renderer->beauty_memory, ALL_LAYERS, true);
  if (moment->film.glow > 0) optics_glow(&renderer->optics, moment, renderer->beauty);
  return device_finish(moment->device, error);
}

bool renderer_develop(Renderer *renderer, Picture *picture, Error *error) {
  const int pass = picture->pass;
  const uint64_t shown = pass >= PASS_LAYER      ? (uint64_t)1 << (pass - PASS_LAYER)
                         : pass == PASS_EMISSION ? ~renderer->scattering
                         : pass == PASS_SCATTER  ? renderer->scattering
                                                 : 0;
  const Planes image = pass == PASS_BEAUTY ? renderer->beauty
                       : pass_is_light(pass)
                           ? expose(renderer, &renderer->pass_memory, shown, pass == PASS_SURFACE)
                           : expose_data(renderer, (Pass)pass);
  pool_charge(renderer->pool, STAGE_FILM);
  picture_develop(renderer->moment.device, renderer->moment.scene, image, renderer->bent_plate,
                  picture);
  return device_finish(renderer->moment.device, error);
}
