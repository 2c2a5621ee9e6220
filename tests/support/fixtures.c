#include "support/fixtures.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/parameters.h"
#include "shapes/shapes.h"
#include "sim/simulation.h"

#include <stdlib.h>

static Error trouble;

void require(bool ok, const Error *error) {
  if (ok) return;
  fprintf(stderr, "%s\n", error->message);
  abort();
}

static void *allocate(size_t bytes) {
  void *memory = memory_zeroed(bytes, 1, &trouble);
  require(memory, &trouble);
  return memory;
}

static void store_text(const Parameter *parameter, const char *text, void *settings) {
  void *field = (char *)settings + parameter->offset;
  const bool whole_numbers =
      parameter->type == PARAMETER_INTEGER || parameter->type == PARAMETER_SIZE;
  double *numbers = parameter->type == PARAMETER_RAMP ? ((Ramp *)field)->stops[0] : field;
  int count = 0;
  for (char *rest = (char *)text;
       parameter->type != PARAMETER_PATH && parameter->type != PARAMETER_NAME &&
       parameter->type != PARAMETER_CHOICE && (rest = strpbrk(rest, "-0123456789"));
       count++) {
    const double number = strtod(rest, &rest);
    if (whole_numbers)
      ((int *)field)[count] = (int)number;
    else
      numbers[count] = number;
  }
  if (strcmp(text, "auto") == 0 &&
      (parameter->type == PARAMETER_NUMBER || parameter->type == PARAMETER_VECTOR))
    *numbers = NAN;
  if (strcmp(text, "auto") == 0 && parameter->type == PARAMETER_INTEGER) *(int *)field = AUTO;
  if (parameter->type == PARAMETER_NAME) snprintf(field, NAME_CAPACITY, "%s", text);
  if (parameter->type == PARAMETER_RAMP) ((Ramp *)field)->count = count / 4;
  if (parameter->type == PARAMETER_CHOICE) *(int *)field = text_choice(parameter->unit, text);
}

static void store_defaults(const Parameter *table, const KeyValue *changes, void *settings) {
  for (; table->key; table++)
    if (table->initial) store_text(table, parameter_default(table, changes), settings);
}

Scene *plain_scene(int width_px, int height_px) {
  Scene *scene = allocate(sizeof *scene);
  store_defaults(SCENE_PARAMETERS, NULL, scene);
  store_defaults(OUTPUT_PARAMETERS, NULL, scene);
  scene->size_px[0] = width_px;
  scene->size_px[1] = height_px;
  return scene;
}

Layer *add_layer(Scene *scene, const char *method) {
  Layer *layer = &scene->layers[scene->layer_count++];
  const Method *const *found = METHODS;
  while (strcmp((*found)->name, method) != 0) found++;
  layer->method = *found;
  layer->settings = allocate(layer->method->settings_size);
  store_defaults(LAYER_PARAMETERS, layer->method->layer_defaults, layer);
  store_defaults(layer->method->parameters, layer->method->layer_defaults, layer->settings);
  methods_settle(scene);
  shade_settle(&layer->shade);
  return layer;
}

static bool store_key(const Parameter *table, const char *key, const char *text, void *settings) {
  while (table->key && strcmp(table->key, key) != 0) table++;
  if (table->key) store_text(table, text, settings);
  return table->key;
}

void set_layer(Layer *layer, const char *key, const char *text) {
  require(store_key(LAYER_PARAMETERS, key, text, layer) ||
              store_key(layer->method->parameters, key, text, layer->settings) ||
              FAIL(&trouble, "no key %s", key),
          &trouble);
}

static void store_all(const Parameter *table, const KeyValue *keys, void *settings) {
  store_defaults(table, NULL, settings);
  for (; keys->key; keys++)
    require(store_key(table, keys->key, keys->value, settings) ||
                FAIL(&trouble, "no key %s", keys->key),
            &trouble);
}

Object *add_object(Scene *scene, const KeyValue *keys) {
  Object *object = &scene->objects[scene->object_count];
  snprintf(object->name, sizeof object->name, "%c", 'a' + scene->object_count++);
  store_all(OBJECT_PARAMETERS, keys, object);
  require(object_shape(object, &trouble), &trouble);
  return object;
}

Light *add_light(Scene *scene, const KeyValue *keys) {
  store_all(LIGHT_PARAMETERS, keys, &scene->lights[scene->light_count]);
  return &scene->lights[scene->light_count++];
}

void add_motion(Scene *scene, double field[3], const double velocity[3]) {
  Track *track = track_add(&scene->tracks, field, 3, 2, &trouble);
  require(track, &trouble);
  track->ease = EASE_LINEAR;
  for (int key = 0; key < 2; key++) {
    track->keys[key].time_s = key ? 0.5 : -0.5;
    for (int axis = 0; axis < 3; axis++)
      track->keys[key].value[axis] = field[axis] + velocity[axis] * track->keys[key].time_s;
  }
}

void shrink_layer(Scene *scene, Layer *layer) {
  scene->air.resolution = 0.3;
  const KeyValue fewer[] = {
      {"detail", "0.3"}, {"population", "150"}, {"births.mean", "150"}, {"warm_up", "3"}};
  for (int index = 0; index < COUNT_OF(fewer); index++)
    store_key(layer->method->parameters, fewer[index].key, fewer[index].value, layer->settings);
}

Scene *whole_scene(int width_px, int height_px) {
  Scene *scene = plain_scene(width_px, height_px);
  scene->air.gust_m_per_s = scene->air.vortex_m_per_s = 0.3;
  scene->camera.motion_blur = true;
  scene->camera.aperture_m = 0.2;
  scene->film.glow = 0.2;
  scene->film.haze = 5;
  add_object(scene, KEYS({"shape", "logs"}, {"count", "2"}));
  add_object(scene, KEYS({"shape", "coals"}, {"count", "9"}));
  add_object(scene, KEYS({"shape", "ground"}));
  add_motion(
      scene,
      add_object(scene, KEYS({"shape", "box"}, {"centre", "[0.1, 0, 0.5]"}, {"material", "stone"}))
          ->placement.centre_m,
      (double[]){1, 0, 0});
  add_light(scene, KEYS({"kind", "sun"}));
  add_light(scene, KEYS({"kind", "sky"}));
  static const char *const methods[] = {"flame-flow", "smoke-flow", "ember-flow"};
  for (int index = 0; index < COUNT_OF(methods); index++)
    shrink_layer(scene, add_layer(scene, methods[index]));
  for (const KeyValue *key = KEYS({"emitter.object", "a"}, {"power", "130"}, {"start", "-0.3"},
                                  {"spread.speed", "5"}, {"emitter.speed", "0.5"});
       key->key; key++)
    set_layer(scene->layers, key->key, key->value);
  set_layer(&scene->layers[1], "amount", "8");
  scene->air.cell_budget = 10000;
  return scene;
}

double uniform(uint64_t *state, double low, double high) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  const uint64_t mixed = (*state ^ *state >> 29) * 0xbf58476d1ce4e5b9u;
  return low + (high - low) * (double)(mixed >> 11) / 9007199254740992.0;
}

Particles random_cloud(CloudRecipe recipe, uint64_t seed) {
  Particles cloud = particles_describe(
      recipe.count, CHANNEL_SPAN(CHANNEL_DENSITY, CHANNEL_ALPHA) |
                        (recipe.stretched ? SHAPE_CHANNELS : CHANNEL_BIT(CHANNEL_RADIUS)));
  require(particles_allocate(&cloud, &trouble), &trouble);
  memcpy(cloud.origin_m, recipe.centre_m, sizeof cloud.origin_m);
  for (int index = 0; index < recipe.count; index++) {
    const double radius = exp(uniform(&seed, log(recipe.radius_m[0]), log(recipe.radius_m[1]))),
                 half = recipe.half_size_m;
    const double ranges[CHANNEL_COUNT][2] = {{-half, half},
                                             {-half, half},
                                             {-half, half},
                                             {radius, radius},
                                             {radius, 3 * radius},
                                             {-radius, radius},
                                             {radius, 2 * radius},
                                             {-radius, radius},
                                             {-radius, radius},
                                             {radius, 3 * radius},
                                             {0.2, 2},
                                             {800, 2100},
                                             {-2, 2},
                                             {-2, 2},
                                             {-2, 2},
                                             {0, 1},
                                             {0, 1},
                                             {0, 1},
                                             {0.2, 1}};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
      if (cloud.values[channel])
        cloud.values[channel][index] =
            (float)uniform(&seed, ranges[channel][0], ranges[channel][1]);
  }
  return cloud;
}

Particles copy_particles(const Particles *particles) {
  Particles copy = *particles;
  require(particles_allocate(&copy, &trouble), &trouble);
  if (copy.count)
    memcpy(copy.values[CHANNEL_X], particles->values[CHANNEL_X], particles_bytes(&copy));
  return copy;
}

float *render_linear(const Scene *scene, Quality quality, Device *device, Pool *pool,
                     const Particles *layers) {
  Particles copies[MAX_LAYERS];
  for (int index = 0; index < scene->layer_count; index++)
    copies[index] = copy_particles(&layers[index]);
  Renderer *renderer = renderer_create(scene, quality, device, pool, &trouble);
  Picture picture = {.image.format = {32, ALPHA_PREMULTIPLIED}};
  require(renderer && renderer_build_trees(renderer, 1, copies, &trouble) &&
              renderer_march(renderer, &trouble) &&
              renderer_develop(renderer, &picture, &trouble) &&
              picture_fetch(device, &picture, &trouble),
          &trouble);
  device_release(device, &picture.staged);
  const Image image = picture.image;
  renderer_destroy(renderer);
  for (int index = 0; index < scene->layer_count; index++)
    device_free_particles(device, &copies[index]);
  const size_t row_bytes = sizeof(float[4]) * (size_t)image.width_px;
  for (int row = 1; row < image.height_px; row++)
    memmove(image.pixels + row * row_bytes, image.pixels + row * image.row_bytes, row_bytes);
  return (float *)image.pixels;
}

static double encoded(double linear) {
  linear = linear < 0 ? 0 : linear > 1 ? 1 : linear;
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double psnr_db(const float *picture, const float *truth, int pixels) {
  double squared = 0, samples = 0;
  for (size_t at = 0; at < 4 * (size_t)pixels; at++) {
    const float *pixel = truth + at / 4 * 4;
    if (at % 4 == 3 || !(pixel[3] > 0.01f || (pixel[3] == 0 && pixel[0] + pixel[1] + pixel[2] > 0)))
      continue;
    squared += pow(encoded(picture[at]) - encoded(truth[at]), 2);
    samples++;
  }
  return -10 * log10(squared / samples + 1e-15);
}

double mean_brightness(const float *picture, int pixels) {
  double sum = 0;
  for (size_t at = 0; at < 4 * (size_t)pixels; at++) sum += at % 4 == 3 ? 0 : picture[at];
  return sum / (3.0 * pixels);
}

void simulate(const Scene *scene, Device *device, int frame, Particles *layers) {
  Simulation *simulation = simulation_create(scene, device, &trouble);
  require(simulation && simulation_frame(simulation, frame, layers, &trouble), &trouble);
  for (int index = 0; index < scene->layer_count; index++)
    device_move_particles(device, &layers[index], false);
  require(device_finish(device, &trouble), &trouble);
  simulation_destroy(simulation);
}

bool same_particles(const Particles *a, const Particles *b) {
  if (a->count != b->count || a->present != b->present) return false;
  for (int channel = 0; channel < CHANNEL_COUNT && a->count; channel++)
    if (a->values[channel] &&
        memcmp((const void *)a->values[channel], (const void *)b->values[channel],
               a->count * sizeof(float)) != 0)
      return false;
  return true;
}

void free_particles(Particles *layers, int count) {
  for (int index = 0; index < count; index++) free(layers[index].values[CHANNEL_X]);
}
