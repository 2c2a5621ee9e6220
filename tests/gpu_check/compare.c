#include "base/memory.h"
#include "gpu_check/gpu_check.h"

#include <stdlib.h>

static int passed, failed;

static void record(bool ok, const char *name, const char *figures) {
  printf("%-6s %-44s %s\n", ok ? "ok" : "FAILED", name, figures);
  passed += ok;
  failed += !ok;
}

static void compare_pictures(const Devices *devices, const char *name, const Scene *scene,
                             const Particles *layers) {
  const int pixels = scene->size_px[0] * scene->size_px[1];
  float *cpu = render_linear(scene, QUALITY_GOOD, devices->cpu, devices->pool, layers);
  float *gpu = render_linear(scene, QUALITY_GOOD, devices->gpu, devices->pool, layers);
  char figures[80] = "empty";
  bool ok = mean_brightness(gpu, pixels) == 0;
  if (mean_brightness(cpu, pixels) != 0) {
    const double decibels = psnr_db(gpu, cpu, pixels),
                 change = mean_brightness(gpu, pixels) / mean_brightness(cpu, pixels) - 1;
    snprintf(figures, sizeof figures, "%.1f dB, brightness %+.4f%%", decibels, 100 * change);
    ok = decibels >= 50 && fabs(change) <= 0.001;
  }
  record(ok, name, figures);
  free(cpu), free(gpu);
}

// Each method with its own look, and then its particles through the other back end's simulation.
static void compare_method(const Devices *devices, const Method *method) {
  Scene *scene = devices->small ? plain_scene(77, 45) : plain_scene(1920, 1080);
  scene->air.wind_m_per_s[0] = 0.3;
  scene->fps = 25;
  Layer *layer = add_layer(scene, method->name);
  if (devices->small) shrink_layer(scene, layer);
  if (layer->shade.model == MODEL_SCATTER) add_light(scene, KEYS({"kind", "sky"}));
  Particles frames[2];
  simulate(scene, devices->cpu, 7, &frames[0]);
  simulate(scene, devices->gpu, 7, &frames[1]);
  char name[80], figures[80];
  snprintf(name, sizeof name, "%s simulates the same bytes", method->name);
  snprintf(figures, sizeof figures, "%d particles", frames[1].count);
  record(frames[0].count > 0 && same_particles(&frames[0], &frames[1]), name, figures);
  snprintf(name, sizeof name, "%s renders alike", method->name);
  compare_pictures(devices, name, scene, frames);
  free_particles(frames, 2);
  scene_free(scene);
}

static void compare_whole_scene(const Devices *devices) {
  Scene *scene = devices->small ? whole_scene(61, 35) : whole_scene(1920, 1080);
  Particles cpu[3], gpu[3];
  simulate(scene, devices->cpu, 2, cpu);
  simulate(scene, devices->gpu, 2, gpu);
  bool same = true;
  for (int layer = 0; layer < 3; layer++)
    same &= cpu[layer].count > 0 && same_particles(&cpu[layer], &gpu[layer]);
  record(same, "a whole scene simulates the same bytes", "");
  compare_pictures(devices, "a whole scene renders alike", scene, cpu);
  free_particles(cpu, 3), free_particles(gpu, 3);
  scene_free(scene);
}

static void compare_clouds(const Devices *devices) {
  static const struct {
    const char *name;
    int size_px[2];
    CloudRecipe cloud;
    double extinction_per_m;
  } cases[] = {{"no particles", {9, 5}, {0, {0, 0, 0.6}, 0.5, {0.1, 0.1}, false}, 4},
               {"all behind the camera", {9, 5}, {40, {0, -9, 0.6}, 0.5, {0.1, 0.1}, false}, 4},
               {"one pixel", {1, 1}, {33, {0, 0, 0.6}, 0.1, {0.3, 0.5}, false}, 4},
               {"stretched, in a size that divides no block",
                {53, 37},
                {333, {0, 0, 0.6}, 0.5, {0.05, 0.2}, true},
                4},
               {"opaque", {41, 30}, {129, {0, 0, 0.6}, 0.5, {0.1, 0.3}, false}, 300},
               {"eye inside", {30, 21}, {100, {0, -3, 0.6}, 0.5, {0.1, 0.6}, false}, 1},
               // 4,200 spheres are 270 kB, and 132 leaves are more runs than a tile's list holds.
               {"more in a tile than shared memory holds",
                {7, 3},
                {4200, {0, 0, 0.6}, 0.05, {1.1, 1.2}, false},
                0.001}};
  for (int index = 0; index < COUNT_OF(cases); index++) {
    Scene *scene = plain_scene(cases[index].size_px[0], cases[index].size_px[1]);
    add_layer(scene, "import")->shade.extinction_per_m = cases[index].extinction_per_m;
    Particles cloud = random_cloud(cases[index].cloud, (uint64_t)index);
    compare_pictures(devices, cases[index].name, scene, &cloud);
    free_particles(&cloud, 1);
    scene_free(scene);
  }
}

static void compare_layers(const Devices *devices) {
  Scene *scene = plain_scene(45, 31);
  add_layer(scene, "import");
  set_layer(add_layer(scene, "import"), "shade.model", "colour");
  add_layer(scene, "flame-flow");
  Particles layers[3];
  for (int index = 0; index < 3; index++)
    layers[index] =
        random_cloud((CloudRecipe){50, {0, 0, 0.6}, 0.4, {0.12, 0.3}, false}, (uint64_t)index);
  layers[2].detail_m = 0.02f;
  compare_pictures(devices, "three models in one march", scene, layers);
  free_particles(layers, 3);
  scene_free(scene);
}

// Each style both ways, in and around a volume, through a parallel camera every other time.
static void compare_styles(const Devices *devices) {
  static const char *const styles[] = {"streaks",   "points",  "lines",
                                       "triangles", "sprites", "crossed"};
  for (int index = 0; index < COUNT_OF(styles); index++) {
    Scene *scene = plain_scene(37, 26);
    scene->camera.projection = index % 2;
    add_layer(scene, "import");
    Particles layers[3] = {random_cloud((CloudRecipe){20, {0, 0, 0.6}, 0.4, {0.2, 0.3}, false}, 1)};
    for (int blend = 0; blend < 2; blend++) {
      Layer *layer = add_layer(scene, "import");
      set_layer(layer, "draw", styles[index]);
      layer->shade.model = MODEL_COLOUR;
      layer->style.blend = blend;
      layer->style.texture = blend ? TEXTURE_SMOKE : TEXTURE_SOFT;
      layer->style.opacity = 0.5;
      layer->style.width_px = 60;
      layers[1 + blend] = random_cloud((CloudRecipe){15, {0, 0, 0.6}, 0.6, {0.02, 0.2}, false},
                                       2 + (uint64_t)blend);
    }
    compare_pictures(devices, styles[index], scene, layers);
    free_particles(layers, 3);
    scene_free(scene);
  }
}

// Runs the sort and then the scan over the same random words, and fetches both results.
static int32_t *sort_and_scan(Device *device, int count) {
  Error error = {0};
  const size_t items = (size_t)count;
  int32_t *words = memory_zeroed(3 * items, sizeof *words, &error);
  require(words, &error);
  uint64_t seed = 5;
  for (int index = 0; index < count; index++) {
    words[index] = (int32_t)uniform(&seed, -700, 700) * 3000017; // many ties, in every digit
    words[items + index] = index;
    words[2 * items + index] = (int32_t)uniform(&seed, 0, 3);
  }
  Buffer buffer = {0};
  int32_t *there = device_reserve(device, &buffer, 5 * items * sizeof *words);
  device_copy(device, there, words, 3 * items * sizeof *words);
  Sort sort = {(uint32_t *)there, (uint32_t *)there + 3 * items, there + items, there + 4 * items,
               count};
  device_sort(device, &sort);
  device_scan(device, there + 2 * items, count);
  device_copy(device, words, sort.order, items * sizeof *words);
  device_copy(device, words + items, there + 2 * items, items * sizeof *words);
  device_release(device, &buffer);
  require(device_finish(device, &error), &error);
  return words;
}

static void compare_primitives(const Devices *devices) {
  const int counts[] = {1, 1025, devices->small ? 9001 : 3000001};
  for (int index = 0; index < COUNT_OF(counts); index++) {
    int32_t *cpu = sort_and_scan(devices->cpu, counts[index]),
            *gpu = sort_and_scan(devices->gpu, counts[index]);
    char figures[32];
    snprintf(figures, sizeof figures, "%d items", counts[index]);
    record(memcmp(cpu, gpu, sizeof(int32_t[2]) * (size_t)counts[index]) == 0, "sort and scan",
           figures);
    free(cpu), free(gpu);
  }
}

int compare_devices(const Devices *devices) {
  compare_primitives(devices);
  compare_clouds(devices);
  compare_layers(devices);
  compare_styles(devices);
  compare_whole_scene(devices);
  for (const Method *const *method = METHODS; *method; method++)
    if ((*method)->step) compare_method(devices, *method);
  printf("%d passed, %d failed\n", passed, failed);
  return failed;
}
