// Scenes, clouds and pictures for tests and tools. Needs no library, so that it builds on a bare
// GPU machine. Anything that goes wrong here aborts.
#pragma once
#include "render/renderer.h"
#include "sim/method.h"

void require(bool ok, const Error *error);

// A scene of defaults, with no layers.
Scene *plain_scene(int width_px, int height_px);
Layer *add_layer(Scene *scene, const char *method);
// Sets a layer's key, its own or its method's, from numbers or a choice as YAML would give them.
void set_layer(Layer *layer, const char *key, const char *text);
#define KEYS(...) ((const KeyValue[]){__VA_ARGS__, {0}})
// Objects are named a, b, c and so on.
Object *add_object(Scene *scene, const KeyValue *keys);
Light *add_light(Scene *scene, const KeyValue *keys);
// Keyframes a vector to move steadily from half a second before frame 1 to half a second after.
void add_motion(Scene *scene, double field[3], const double velocity[3]);
// A coarse flame, smoke and embers, with every kind of object, light and blur at once.
Scene *whole_scene(int width_px, int height_px);
// Makes a simulated layer coarse enough for a quick test.
void shrink_layer(Scene *scene, Layer *layer);

// A seeded stream, independent of the product's own generator.
double uniform(uint64_t *state, double low, double high);

typedef struct {
  int count;
  double centre_m[3], half_size_m;
  double radius_m[2]; // drawn evenly in the logarithm
  bool stretched;
} CloudRecipe;

// With random densities, temperatures, velocities and colours.
Particles random_cloud(CloudRecipe recipe, uint64_t seed);
Particles copy_particles(const Particles *particles);

// Linear RGBA floats, four a pixel with no padding. `layers` are left as they are.
float *render_linear(const Scene *scene, Quality quality, Device *device, Pool *pool,
                     const Particles *layers);
// On sRGB-encoded colour clipped to [0, 1], over the pixels whose true alpha is above 0.01,
// and those that hold only added light.
double psnr_db(const float *picture, const float *truth, int pixels);
double mean_brightness(const float *picture, int pixels);

// Simulates one frame from the start, into host memory.
void simulate(const Scene *scene, Device *device, int frame, Particles *layers);
bool same_particles(const Particles *a, const Particles *b);
void free_particles(Particles *layers, int count);
