#include "render/optics.h"

#include "render/planes_memory.h"

// Level 0 is the picture itself.
static void reserve_levels(Optics *optics, Device *device, Planes image, int top,
                           Planes levels[PYRAMID_LEVELS]) {
  levels[0] = image;
  for (int level = 1; level <= top; level++)
    levels[level] =
        planes_reserve(device, &optics->levels[level], (levels[level - 1].width_px + 1) / 2,
                       (levels[level - 1].height_px + 1) / 2, 5);
}

static void halve(Device *device, Halving job) {
  run_pyramid_halve(device, &job, planes_pixels(&job.to));
}
static void double_up(Device *device, Doubling job) {
  run_pyramid_double(device, &job, planes_pixels(&job.to));
}

// Replaces the picture by its blurs at each level, in these shares.
static void spread(Optics *optics, Device *device, Planes image, int planes, const float *shares,
                   int top) {
  Planes levels[PYRAMID_LEVELS];
  reserve_levels(optics, device, image, top, levels);
  for (int level = 1; level <= top; level++)
    halve(device, (Halving){.from = levels[level - 1], .to = levels[level], .planes = planes});
  for (int level = top; level > 0; level--)
    double_up(device, (Doubling){.from = levels[level],
                                 .to = levels[level - 1],
                                 .planes = planes,
                                 .kept = shares[level - 1],
                                 .added = level == top ? shares[top] : 1});
}

// The same light in each octave of width is a halo that falls as the inverse square, as a lens's
// does.
void optics_glow(Optics *optics, const Moment *moment, Planes image) {
  const float widest = log2f((float)moment->film.glow_size * (float)image.height_px),
              narrowest = log2f((float)image.height_px / 270);
  const int top = (int)clamp(ceilf(widest), 1, PYRAMID_LEVELS - 1);
  float shares[PYRAMID_LEVELS] = {0}, total = 0;
  for (int level = 0; level <= top; level++)
    total += shares[level] =
        clamp(fminf(widest - (float)level + 1, (float)level - narrowest + 1), 1e-6f, 1);
  for (int level = 0; level <= top; level++) shares[level] *= (float)moment->film.glow / total;
  shares[0] += 1 - (float)moment->film.glow;
  spread(optics, moment->device, image, 3, shares, top);
}

void optics_defocus(Optics *optics, const Moment *moment, Planes image, int depth_plane,
                    bool solid) {
  Device *device = moment->device;
  int32_t needed[DEFOCUS_LEVELS + 1] = {0};
  const Planes variance =
      planes_reserve(device, &optics->variance, image.width_px, image.height_px, 1);
  int32_t *flags = device_reserve(device, &optics->flags, sizeof needed);
  if (!device_ok(device)) return;
  device_clear(device, flags, sizeof needed);
  run_defocus_measure(
      device, &(Defocus){plane_at(&image, depth_plane, 0, 0), variance.values, moment->lens, flags},
      planes_pixels(&image));
  device_copy(device, needed, flags, sizeof needed);
  int top = DEFOCUS_LEVELS;
  while (top && !needed[top]) top--;
  Planes levels[PYRAMID_LEVELS];
  reserve_levels(optics, device, image, top, levels);
  // Each level's own share goes down to it through the levels above, which are filled after it.
  for (int own = top; own > 0; own--)
    for (int level = 1; level <= own; level++)
      halve(device, (Halving){levels[level - 1], levels[level], level == 1 ? 4 : 5,
                              level == 1 ? variance.values : NULL, own});
  for (int level = top; level > 1; level--)
    double_up(
        device,
        (Doubling){
            .from = levels[level], .to = levels[level - 1], .planes = 5, .kept = 1, .added = 1});
  if (top)
    double_up(device, (Doubling){.from = levels[1],
                                 .to = image,
                                 .planes = 4,
                                 .added = 1,
                                 .variance = variance.values,
                                 .solid = solid});
}

void optics_smear(Optics *optics, const Moment *moment, Planes image, Planes field,
                  const float *barrier_m) {
  static const int most_taps[] = {[QUALITY_DRAFT] = 8, [QUALITY_GOOD] = 32, [QUALITY_FINAL] = 96};
  Device *device = moment->device;
  const Planes copy = planes_reserve(device, &optics->smeared, image.width_px, image.height_px, 4);
  device_copy(device, copy.values, image.values, 4 * image.plane * sizeof(float));
  run_motion_smear(
      device,
      &(Smear){copy, image, field, barrier_m, moment->lens.focus_m, most_taps[moment->quality]},
      planes_pixels(&image));
}

static Planes reserve_field(Device *device, Buffer *buffer, const View *view) {
  return planes_reserve(device, buffer, view->width_px / FIELD_CELL_PX + 1,
                        view->height_px / FIELD_CELL_PX + 1, FIELD_PLANES);
}

// A blur reaches beyond the thing that moves, so its motion must too.
static void widen_field(Optics *optics, Device *device, Planes field) {
  const int extra = field.height_px > 200;
  const float shares[2][5] = {{0, 0.7f, 0.29f, 0.01f}, {0, 0, 0.7f, 0.29f, 0.01f}};
  spread(optics, device, field, FIELD_PLANES, shares[extra], 3 + extra);
}

float flame_detail_m(const Particles *flame) {
  return flame->detail_m > 0 ? flame->detail_m : 0.007f;
}

Planes optics_volume_field(Optics *optics, const Moment *moment, Shutter shutter, uint64_t layers) {
  Device *device = moment->device;
  const Planes field = reserve_field(device, &optics->fields[0], &moment->camera.view);
  device_clear(device, field.values, FIELD_PLANES * field.plane * sizeof(float));
  for (int index = 0; index < moment->scene->layer_count; index++) {
    if (!(layers >> index & 1) || !moment_shows(moment, index)) continue;
    const float detail_m = flame_detail_m(&moment->layers[index]);
    const bool hot =
        moment->film.haze > 0 && moment->scene->layers[index].shade.model == MODEL_FLAME;
    FieldSplat job = {moment_projection(moment, index), field, 1 / moment->lens.focus_m,
                      hot ? 0.5f / (detail_m * FIELD_CELL_PX * FIELD_CELL_PX * FIELD_UNIT) : 0,
                      1.5f * sqrtf(detail_m)};
    job.common.shutter = shutter;
    run_field_splat(device, &job, job.common.particles.count);
  }
  run_field_settle(device, &field, planes_pixels(&field));
  widen_field(optics, device, field);
  return field;
}

Planes optics_surface_field(Optics *optics, const Moment *moment, Shutter shutter,
                            const SurfaceJob *surfaces) {
  const SurfaceMotion job = {
      *surfaces, shutter, reserve_field(moment->device, &optics->fields[1], &moment->camera.view)};
  run_surface_motion(moment->device, &job, planes_pixels(&job.field));
  widen_field(optics, moment->device, job.field);
  return job.field;
}

void optics_release(Optics *optics, Device *device) {
  for (int level = 0; level < PYRAMID_LEVELS; level++)
    device_release(device, &optics->levels[level]);
  device_release(device, &optics->variance);
  device_release(device, &optics->flags);
  device_release(device, &optics->smeared);
  device_release(device, &optics->fields[0]);
  device_release(device, &optics->fields[1]);
}
