#include "studio/guides.h"

#include "pipeline/assets.h"
#include "scene/scene.h"
#include "sim/paths.h"

enum { PATHS_A_LAYER = 24, POINTS_A_PATH = 100 };

// The shared lattice, or for a method with air of its own the room that its particles take.
static void air_bounds(const MethodState *state, const Particles *particles, double box_m[3][2]) {
  for (int axis = 0; axis < 3; axis++) {
    if (state->air) {
      const AirField *field = &state->air->field;
      box_m[axis][0] = field->grid.corner_m[axis];
      box_m[axis][1] = box_m[axis][0] + (field->grid.cells[axis] - 1.0) / field->grid.cells_per_m;
    } else {
      particles_range(particles, (Channel)(CHANNEL_X + axis), box_m[axis]);
      for (int end = 0; end < 2; end++) box_m[axis][end] += particles->origin_m[axis];
    }
  }
}

static void sample_planes(const Method *method, const MethodState *state, double box_m[3][2],
                          Arrows *arrows) {
  double longest_m = 0;
  for (int axis = 0; axis < 3; axis++) longest_m = fmax(longest_m, box_m[axis][1] - box_m[axis][0]);
  arrows->gap_m = (float)(longest_m / ARROWS_A_SIDE);
  for (int index = 0; longest_m > 0 && index < 3 * ARROWS_A_SIDE * ARROWS_A_SIDE; index++) {
    const int normal = index % 3, steps[2] = {index / 3 % ARROWS_A_SIDE, index / 3 / ARROWS_A_SIDE};
    double at_m[3];
    bool inside = true;
    for (int side = 0; side < 3; side++) {
      const int axis = (normal + side) % 3;
      at_m[axis] = (box_m[axis][0] + box_m[axis][1]) / 2;
      if (side) at_m[axis] += (steps[side - 1] + 0.5 - ARROWS_A_SIDE / 2.0) * arrows->gap_m;
      inside &= at_m[axis] >= box_m[axis][0] && at_m[axis] <= box_m[axis][1];
    }
    Vector velocity;
    if (!inside || !method_air_velocity(method, state, at_m, &velocity)) continue;
    const int place = arrows->counts[normal]++;
    narrow_vector(at_m, arrows->planes[normal][place].at_m);
    narrow_vector((double[3]){velocity.x, velocity.y, velocity.z},
                  arrows->planes[normal][place].velocity_m_per_s);
  }
}

void arrows_sample(const Simulation *simulation, const Scene *scene, const Particles *layers,
                   Arrows *arrows) {
  for (int index = 0; index < scene->layer_count; index++) {
    const Method *method = scene->layers[index].method;
    const MethodState *state = simulation_state(simulation, index);
    if (!state || !state->device->shares_host_memory || !(state->air || method->air_at)) continue;
    double box_m[3][2];
    air_bounds(state, &layers[index], box_m);
    sample_planes(method, state, box_m, arrows);
    return;
  }
}

// Four decimals are finer than a pixel, and much shorter to send.
static void append_number(json_t *list, double number) {
  json_array_append_new(list, json_real(isfinite(number) ? round(number * 1e4) / 1e4 : 0));
}

json_t *arrows_to_json(const Arrows *arrows) {
  json_t *planes = json_array();
  for (int normal = 0; normal < 3; normal++) {
    json_t *numbers = json_array();
    for (int place = 0; place < arrows->counts[normal]; place++) {
      for (int axis = 0; axis < 3; axis++)
        append_number(numbers, arrows->planes[normal][place].at_m[axis]);
      for (int axis = 0; axis < 3; axis++)
        append_number(numbers, arrows->planes[normal][place].velocity_m_per_s[axis]);
    }
    json_array_append_new(planes, numbers);
  }
  return json_pack("{s:f,s:o}", "gap", arrows->gap_m, "planes", planes);
}

static json_t *paths_to_json(const Paths *paths) {
  json_t *list = json_array();
  for (const Path *path = paths->paths; path < paths->paths + paths->count; path++) {
    json_t *numbers = json_array();
    for (int step = 0; step < path->step_count; step += path->step_count / POINTS_A_PATH + 1)
      for (int axis = 0; axis < 3; axis++)
        append_number(numbers, paths->origin_m[axis] + path->points_m[step][axis]);
    json_array_append_new(list, numbers);
  }
  return list;
}

static void follow_paths(void *context) {
  Tracer *tracer = context;
  Error *error = &tracer->error;
  Pool *pool = assets_load(tracer->scene, error) ? pool_create(tracer->threads, error) : NULL;
  Device *device = pool ? cpu_device_create(pool, NULL, error) : NULL;
  Simulation *simulation = device ? simulation_create(tracer->scene, device, error) : NULL;
  tracer->paths = json_array();
  for (int index = 0; !error->status && index < tracer->scene->layer_count; index++) {
    if (!layer_is_simulated(&tracer->scene->layers[index])) continue;
    Paths paths;
    if (paths_follow(simulation, index, PATHS_A_LAYER, &paths, error))
      json_array_append_new(tracer->paths, paths_to_json(&paths));
    paths_free(&paths);
  }
  simulation_destroy(simulation);
  device_destroy(device);
  pool_destroy(pool);
}

bool tracer_start(Tracer *tracer, Scene *scene, int threads, Error *error) {
  tracer->scene = scene;
  tracer->threads = threads;
  return job_start(&tracer->job, follow_paths, tracer, error);
}

void tracer_end(Tracer *tracer) {
  job_end(&tracer->job);
  scene_free(tracer->scene);
  json_decref(tracer->paths);
  *tracer = (Tracer){0};
}
