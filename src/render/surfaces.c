#include "render/surfaces.h"

#include "base/memory.h"
#include "render/planes_memory.h"
#include "render/shader.h"
#include "sim/method.h"

void surfaces_pose(Surfaces *surfaces, const Moment *moment, double seconds) {
  solids_pose(&surfaces->solids, moment->device, moment->scene, moment->time_s,
              moment->time_s - seconds);
}

// The layer that burns an object carries a mark for each of its cells.
static void mark_scorch(Surface *surface, Buffer *buffer, const Moment *moment,
                        const Object *object) {
  const int burner = object_burner(moment->scene, object);
  if (burner < 0 || !moment->layers[burner].values[CHANNEL_ID] ||
      !moment->layers[burner].values[CHANNEL_SPENT])
    return;
  surface->scorch_grid = fuel_grid(object->mesh.boxes->low_m, object->mesh.boxes->high_m);
  const int cells = grid_count(&surface->scorch_grid);
  const ScorchMark job = {
      moment->layers[burner],
      device_reserve(moment->device, buffer, ((size_t)cells + 2) * sizeof(float)), cells};
  run_scorch_mark(moment->device, &job, job.marks.count);
  surface->scorch = job.scorch;
}

static void describe_surfaces(Surfaces *surfaces, const Moment *moment) {
  Device *device = moment->device;
  Surface list[MAX_OBJECTS] = {0};
  for (int index = 0; index < surfaces->solids.solids.count; index++) {
    const Object *object = &moment->scene->objects[surfaces->solids.posed[index].object];
    const Finish finish = POSED(Finish, moment->scene->tracks, &object->finish, moment->time_s);
    list[index] = (Surface){.material = finish.material,
                            .glow_k = (float)finish.glow_k,
                            .per_fade_m = finish.fade_m > 0 ? (float)(1 / finish.fade_m) : 0,
                            .holdout = object->holdout};
    narrow_vector(finish.colour, list[index].colour);
    mark_scorch(&list[index], &surfaces->scorches[index], moment, object);
  }
  device_copy(device, device_reserve(device, &surfaces->list, sizeof list), list, sizeof list);
  device_copy(device, device_reserve(device, &surfaces->coals, sizeof(Shader)), coal_shader(),
              sizeof(Shader));
}

void surfaces_draw(Surfaces *surfaces, const Moment *moment, const Lamps *lamps,
                   Planes plate_depth) {
  static const struct {
    int knots_up, edge_rays;
  } efforts[] = {
      [QUALITY_DRAFT] = {135, 3}, [QUALITY_GOOD] = {216, 5}, [QUALITY_FINAL] = {540, 13}};
  Device *device = moment->device;
  const View *view = &moment->camera.view;
  describe_surfaces(surfaces, moment);
  SurfaceJob *job = &surfaces->job;
  *job = (SurfaceJob){.view = *view,
                      .lighting = lamps->surfaces,
                      .surfaces = surfaces->list.data,
                      .coals = surfaces->coals.data,
                      .lens = moment->lens,
                      .heart = lamps->heart,
                      .time_s = (float)moment->time_s,
                      .plate_depth = plate_depth,
                      .image = planes_reserve(device, &surfaces->planes, view->width_px,
                                              view->height_px, SURFACE_PLANES),
                      .knot_spacing_px = (int)clamp(
                          roundf((float)view->height_px / (float)efforts[moment->quality].knots_up),
                          moment->quality == QUALITY_FINAL ? 1 : 2, 8)};
  job->lighting.solids = surfaces->solids.solids;
  narrow_vector(moment->camera.eye_m, job->eye_m);
  job->knots_across =
      (int)round_up((size_t)view->width_px / (size_t)job->knot_spacing_px + 2, WIDEST_LANES);
  job->knots_down = (int)round_up((size_t)view->height_px / (size_t)job->knot_spacing_px + 2, 8);
  const int knots = job->knots_across * job->knots_down;
  job->knots = device_reserve(device, &surfaces->knots, sizeof(float[KNOT_FLOATS]) * knots);
  job->rough_knots =
      device_reserve(device, &surfaces->rough_knots, sizeof(float[KNOT_FLOATS]) * knots);
  run_surface_gather(device, job, knots);
  run_surface_smooth(device, job, knots);
  run_surface_shade(device, job, planes_pixels(&job->image));
  job->edge_rays = efforts[moment->quality].edge_rays;
  run_surface_shade(device, job, planes_pixels(&job->image));
}

void surfaces_release(Surfaces *surfaces, Device *device) {
  solids_release(&surfaces->solids, device);
  device_release(device, &surfaces->list);
  device_release(device, &surfaces->coals);
  device_release(device, &surfaces->planes);
  device_release(device, &surfaces->knots);
  device_release(device, &surfaces->rough_knots);
  for (int index = 0; index < MAX_OBJECTS; index++)
    device_release(device, &surfaces->scorches[index]);
}
