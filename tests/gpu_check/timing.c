// Wall times, with the device waited for. Each figure is a mean after one run to warm up.
#include "base/clock.h"
#include "gpu_check/gpu_check.h"
#include "sim/simulation.h"

#include <stdlib.h>

enum { SIMULATE, TREE, MARCH, FILM, STAGES };

typedef struct {
  double ms[STAGES];
} Times;

static double lap_ms(double *since_s) {
  const double before_s = *since_s;
  *since_s = wall_seconds();
  return 1000 * (*since_s - before_s);
}

// Renders `cloud` again and again, or if that is NULL the scene's frames.
static Times time_frames(const Devices *devices, Device *device, const Scene *scene,
                         const Particles *cloud, int frames) {
  Error error = {0};
  Times times = {{0}};
  Particles particles = cloud ? copy_particles(cloud) : (Particles){0};
  Simulation *simulation = simulation_create(scene, device, &error);
  Renderer *renderer = renderer_create(scene, QUALITY_GOOD, device, devices->pool, &error);
  Picture picture = {.image.format = {8, ALPHA_NONE}};
  for (int frame = 0; frame <= frames; frame++) {
    const double weight = frame ? 1.0 / frames : 0;
    double since_s = wall_seconds();
    require(simulation && renderer && simulation_frame(simulation, frame + 1, &particles, &error),
            &error);
    times.ms[SIMULATE] += weight * lap_ms(&since_s);
    require(renderer_build_trees(renderer, 1, &particles, &error), &error);
    times.ms[TREE] += weight * lap_ms(&since_s);
    require(renderer_march(renderer, &error), &error);
    times.ms[MARCH] += weight * lap_ms(&since_s);
    require(renderer_develop(renderer, &picture, &error) && picture_fetch(device, &picture, &error),
            &error);
    times.ms[FILM] += weight * lap_ms(&since_s);
    if (!cloud || frame == frames) device_free_particles(device, &particles);
  }
  picture_release(device, &picture);
  renderer_destroy(renderer);
  simulation_destroy(simulation);
  return times;
}

static void time_scene(const Devices *devices, const char *name, const Scene *scene,
                       const Particles *cloud, int frames) {
  Device *both[] = {devices->cpu, devices->gpu};
  for (int index = 0; index < 2 && both[index]; index++) {
    const Times times =
        time_frames(devices, both[index], scene, cloud, devices->small ? 1 : frames);
    const double *ms = times.ms;
    printf("%-20s %4dx%-4d %-4s %9.3f %9.3f %9.3f %9.3f %9.1f\n", name, scene->size_px[0],
           scene->size_px[1], index ? "cuda" : "cpu", ms[SIMULATE], ms[TREE], ms[MARCH], ms[FILM],
           1000 / (ms[SIMULATE] + ms[TREE] + ms[MARCH] + ms[FILM]));
  }
}

// With ground, sponge and forces, five steps at a time as under a flame. The best of several.
void time_lattice(Device *device, int width, int height) {
  Error error = {0};
  Scene *scene = plain_scene(1, 1);
  scene->air.wind_m_per_s[0] = 0.1;
  scene->air.courant = 0.25;
  scene->air.cell_budget = 1 << 30;
  const AirClaim claim = {
      {0, 0, 0}, {width, width, height - 1}, .cell_m = 1, .step_s = 1.25, .top_speed_m_per_s = 1};
  Air air;
  air_start(&air, device, scene, &claim);
  air_block(&air, &(SolidSet){0});
  double best_ms = INFINITY;
  for (int batch = 0; batch < 5; batch++) {
    double since_s = wall_seconds();
    for (int step = 0; step < 2; step++) air_run_lattice(&air);
    require(device_finish(device, &error), &error);
    best_ms = fmin(best_ms, lap_ms(&since_s) / 2);
  }
  const int *cells = air.field.grid.cells;
  printf("lattice of %dx%dx%d on %s: %.0f million updates a second\n", cells[0], cells[1], cells[2],
         device->description, 1e-3 * air.cell_count * air.lattice_steps / best_ms);
  air_stop(&air);
  scene_free(scene);
}

// The least of several batches, as a step is short enough for any interruption to show.
static void time_steps(Device *device, const char *method, const char *population) {
  Error error = {0};
  Scene *scene = plain_scene(1, 1);
  set_layer(add_layer(scene, method), "population", population);
  Simulation *simulation = simulation_create(scene, device, &error);
  require(simulation, &error);
  simulation_reach(simulation, 0, 0);
  double best_ms = INFINITY;
  for (int batch = 0; batch < 6; batch++) {
    double since_s = wall_seconds();
    for (int step = 0; step < 20; step++) simulation_step(simulation, 0);
    require(device_finish(device, &error), &error);
    if (batch) best_ms = fmin(best_ms, lap_ms(&since_s) / 20);
  }
  printf("a step of %s %s on %s: %.4f ms\n", population, method, device->description, best_ms);
  simulation_destroy(simulation);
  scene_free(scene);
}

static void time_ballistic(const Devices *devices, int lines, const char *draw) {
  Scene *scene = plain_scene(lines * 16 / 9, lines);
  Layer *layer = add_layer(scene, "flame-ballistic");
  set_layer(layer, "population", devices->small ? "100" : "262144");
  set_layer(layer, "draw", draw);
  char name[32];
  snprintf(name, sizeof name, "ballistic %s", draw);
  time_scene(devices, name, scene, NULL, 10);
  scene_free(scene);
}

void time_devices(const Devices *devices) {
  const int lines = devices->small ? 18 : 1080;
  printf("\n%-35s %9s %9s %9s %9s %9s\n", "milliseconds a frame", "simulate", "tree", "march",
         "film+copy", "frames/s");
  for (int scale = 1; scale <= 2; scale++) {
    Scene *scene = plain_scene(scale * lines * 16 / 9, scale * lines);
    Layer *layer = add_layer(scene, "flame-flow");
    if (devices->small) shrink_layer(scene, layer);
    time_scene(devices, "flame-flow", scene, NULL, 10);
    scene_free(scene);
  }
  Scene *scene = plain_scene(2 * lines * 16 / 9, 2 * lines);
  add_layer(scene, "import");
  Particles cloud = random_cloud(
      (CloudRecipe){devices->small ? 100 : 10000000, {0, 0, 0.6}, 0.6, {0.002, 0.003}, false}, 1);
  time_scene(devices, devices->small ? "100 spheres" : "10 million spheres", scene, &cloud, 1);
  free_particles(&cloud, 1);
  scene_free(scene);

  time_ballistic(devices, lines, "points");
  time_ballistic(devices, lines, "sprites");

  Device *both[] = {devices->cpu, devices->gpu};
  for (int index = 0; index < 2 && both[index]; index++) {
    time_lattice(both[index], devices->small ? 16 : 256, devices->small ? 16 : 256);
    time_steps(both[index], "flame-ballistic", devices->small ? "100" : "262144");
    time_steps(both[index], "ember-tree", devices->small ? "100" : "1000000");
    time_steps(both[index], "ember-cubic", devices->small ? "100" : "1000000");
  }
}
