// The march against a plain integrator and against closed forms.
#include "support/reference.h"
#include "support/unit.h"

enum { WIDTH = 150, HEIGHT = 101, PIXELS = WIDTH * HEIGHT, STRIDE = 7 };

typedef struct {
  const char *name;
  CloudRecipe cloud;
  double extinction_per_m, distance_m, fov_degrees;
  const char *key, *value;
} Case;

static const Case CASES[] = {
    {"one sphere", {1, {0}, 0, {0.5, 0.5}, false}, 4, 3, 30, NULL, NULL},
    {"sparse", {60, {0}, 0.6, {0.05, 0.1}, false}, 8, 3, 30, NULL, NULL},
    {"dense", {1500, {0}, 0.5, {0.05, 0.09}, false}, 6, 3, 30, NULL, NULL},
    {"faint", {300, {0}, 0.5, {0.05, 0.2}, false}, 0.2, 3, 30, NULL, NULL},
    {"mixed sizes", {200, {0}, 0.6, {0.045, 0.8}, false}, 0.7, 3, 30, NULL, NULL},
    {"opaque", {200, {0}, 0.5, {0.06, 0.3}, false}, 300, 3, 30, NULL, NULL},
    {"solid", {100, {0}, 0.5, {0.06, 0.3}, false}, 1e5, 3, 30, NULL, NULL},
    {"coincident", {100, {0}, 0, {0.05, 0.6}, false}, 1, 3, 30, NULL, NULL},
    {"eye inside", {300, {0}, 1, {0.1, 0.7}, false}, 1, 0.1, 80, NULL, NULL},
    {"eye inside, opaque", {300, {0}, 1, {0.1, 0.7}, false}, 60, 0.1, 100, NULL, NULL},
    {"far away", {300, {0}, 0.5, {0.05, 0.2}, false}, 6, 2000, 0.04, NULL, NULL},
    {"far from the origin", {300, {4e5, -7e6, 300}, 0.5, {0.05, 0.2}, false}, 6, 3, 30, NULL, NULL},
    {"stretched", {200, {0}, 0.5, {0.07, 0.12}, true}, 5, 3, 30, NULL, NULL},
    {"stretched and small", {600, {0}, 0.25, {0.018, 0.02}, true}, 30, 3, 8, NULL, NULL},
    {"biweight", {300, {0}, 0.5, {0.05, 0.3}, false}, 5, 3, 30, "shade.falloff", "biweight"},
    {"own colours", {300, {0}, 0.5, {0.05, 0.3}, false}, 20, 3, 30, "shade.model", "colour"},
    {"faint, eye inside", {300, {0}, 1, {0.1, 0.7}, false}, 0.04, 0.1, 80, NULL, NULL},
    {"sharp ramp",
     {300, {0}, 0.5, {0.05, 0.3}, false},
     5,
     3,
     30,
     "shade.ramp",
     "[[1300, 0, 0, 1], [1400, 1, 0, 0], [1500, 0, 1, 0], [1600, 0, 0, 0]]"}};

static Scene *scene_for(const Case *test) {
  Scene *scene = plain_scene(WIDTH, HEIGHT);
  const double back[3] = {0.36, -0.8, 0.48};
  for (int axis = 0; axis < 3; axis++) {
    scene->camera.look_at_m[axis] = test->cloud.centre_m[axis];
    scene->camera.eye_m[axis] = test->cloud.centre_m[axis] + test->distance_m * back[axis];
  }
  scene->camera.fov_degrees = test->fov_degrees;
  Layer *layer = add_layer(scene, "import");
  layer->shade.extinction_per_m = test->extinction_per_m;
  if (test->key) set_layer(layer, test->key, test->value);
  return scene;
}

static void check_accuracy(const char *name, const Scene *scene, const Particles *layers) {
  float *truth = reference_picture(scene, layers, STRIDE);
  float *good = render_linear(scene, QUALITY_GOOD, device, pool, layers);
  float *final = render_linear(scene, QUALITY_FINAL, device, pool, layers);
  print_message("%-22s good %.1f dB, final %.1f dB\n", name, psnr_db(good, truth, PIXELS),
                psnr_db(final, truth, PIXELS));
  assert_between(psnr_db(good, truth, PIXELS), 50, 200);
  assert_between(psnr_db(final, truth, PIXELS), 60, 200);
  for (size_t pixel = 0; pixel < PIXELS; pixel += STRIDE)
    assert_near(good[4 * pixel + 3], truth[4 * pixel + 3], 0.003);
  free(truth), free(good), free(final);
}

TEST(random_clouds_match_the_integral) {
  for (int index = 0; index < 2 * COUNT_OF(CASES); index += SANITIZED ? 2 : 1) {
    const Case *test = &CASES[index / 2];
    Scene *scene = scene_for(test);
    Particles cloud = random_cloud(test->cloud, (uint64_t)index);
    check_accuracy(test->name, scene, &cloud);
    free_particles(&cloud, 1);
    scene_free(scene);
  }
}

TEST(a_crowd_at_one_point_matches_the_integral) {
  Scene *scene = scene_for(&CASES[0]);
  scene->layers->shade.extinction_per_m = 0.01;
  Particles cloud = random_cloud((CloudRecipe){8200, {0}, 0, {0.045, 0.046}, false}, 1);
  cloud.values[CHANNEL_RADIUS][77] = 0.09f;
  cloud.values[CHANNEL_DENSITY][77] = 500;
  check_accuracy("crowd", scene, &cloud);
  free_particles(&cloud, 1);
  scene_free(scene);
}

TEST(layers_share_one_march) {
  Scene *scene = scene_for(&CASES[1]);
  set_layer(add_layer(scene, "import"), "shade.ramp", "[[1000, 0, 0, 0.2], [2000, 0, 0.5, 1]]");
  set_layer(add_layer(scene, "import"), "shade.model", "colour");
  add_layer(scene, "import"); // and an empty one
  scene->layers[1].shade.extinction_per_m = 40;
  Particles layers[] = {random_cloud(CASES[2].cloud, 1), random_cloud(CASES[1].cloud, 2),
                        random_cloud(CASES[3].cloud, 3), particles_describe(0, 0)};
  check_accuracy("layers", scene, layers);
  free_particles(layers, 3);
  scene_free(scene);
}

static Particles one_sphere(double radius_m, double kelvin) {
  Particles sphere = particles_describe(1, 0);
  require(particles_allocate(&sphere, &(Error){0}), &(Error){0});
  sphere.uniform[CHANNEL_RADIUS] = (float)radius_m;
  sphere.uniform[CHANNEL_TEMPERATURE] = (float)kelvin;
  sphere.origin_m[2] = 0.6;
  return sphere;
}

// A diameter of the smoothstep integrates to r, and of the biweight to 16 r / 15.
TEST(one_sphere_matches_its_closed_form) {
  Scene *scene = plain_scene(33, 33);
  Layer *layer = add_layer(scene, "import");
  Particles sphere = one_sphere(0.25, 1400);
  for (int inside = 0; inside < 2; inside++)
    for (layer->shade.falloff = 0; layer->shade.falloff < 2; layer->shade.falloff++) {
      sphere.origin_m[1] = inside ? -3 : 0;
      float *picture = render_linear(scene, QUALITY_GOOD, device, pool, &sphere);
      const float *centre = picture + sizeof(char[4]) * (16 * 33 + 16);
      const double alpha =
          1 - exp(-4 * 0.25 * (layer->shade.falloff == FALLOFF_BIWEIGHT ? 16 / 15.0 : 1) *
                  (inside ? 0.5 : 1));
      assert_near(centre[3], alpha, 1e-3);
      assert_near(centre[0], alpha, 1e-3);
      assert_near(centre[1], 0.2 * alpha, 1e-3);
      assert_near(centre[2], 0, 1e-5);
      free(picture);
    }
  free_particles(&sphere, 1);
  scene_free(scene);
}

// Wherever it falls among the pixels, it gives the light of the same sphere seen close up.
TEST(a_sphere_smaller_than_a_pixel_keeps_its_energy) {
  Scene *scene = plain_scene(32, 32);
  Layer *layer = add_layer(scene, "import");
  const double pixel_m = 2 * 3 * tan(15 * M_PI / 180) / 32, depths[] = {0.01, 1, 100},
               radii_px[] = {0.01, 0.4, 1.9};
  for (int index = 0; index < 27; index++) {
    const double radius_m = radii_px[index % 3] * pixel_m, depth = depths[index / 3 % 3];
    layer->shade.extinction_per_m = depth / radius_m;
    layer->shade.falloff = FALLOFF_BIWEIGHT;
    Particles sphere = one_sphere(radius_m, 1400);
    sphere.origin_m[0] = 0.137 * index * pixel_m;
    sphere.origin_m[2] += 0.071 * index * pixel_m;
    double blocked = 0;
    for (int ring = 0; ring < 1000; ring++)
      blocked += (1 - exp(-depth * 16 / 15 * pow((ring + 0.5) / 1000, 2.5))) / 1000;
    float *picture = render_linear(scene, QUALITY_GOOD, device, pool, &sphere);
    const double light = mean_brightness(picture, 32 * 32) * 3 * 32 * 32 / 1.2;
    assert_near(light / (blocked * M_PI * pow(radii_px[index % 3], 2)), 1,
                depth > 1 && index % 3 == 2 ? 0.15 : 0.05);
    free(picture);
    free_particles(&sphere, 1);
  }
  scene_free(scene);
}

// Along a diameter the root of a biweight's density is 1 - s^2, so the sheet's integral is a sum.
TEST(the_flame_sheet_matches_its_integral) {
  Scene *scene = plain_scene(33, 33);
  Layer *layer = add_layer(scene, "flame-flow");
  layer->shade.extinction_per_m = layer->shade.core = 0;
  Particles sphere = one_sphere(0.25, layer->shade.reference_k);
  sphere.detail_m = 0.05f;
  double sheet_m = 0;
  for (int sample = 0; sample < 10000; sample++) {
    const double x = ((1 - pow((sample + 0.5) / 10000, 2)) / sqrt(layer->shade.sheet_density) - 1) /
                     layer->shade.sheet_width;
    sheet_m += fabs(x) < 1 ? pow(1 - x * x, 2) * 0.5 / 10000 : 0;
  }
  float *picture = render_linear(scene, QUALITY_FINAL, device, pool, &sphere);
  const float *centre = picture + sizeof(char[4]) * (16 * 33 + 16);
  assert_near((0.2126 * centre[0] + 0.7152 * centre[1] + 0.0722 * centre[2]) /
                  (layer->shade.brightness_per_m * sheet_m),
              1, 0.01);
  free(picture);
  free_particles(&sphere, 1);
  scene_free(scene);
}

TEST(every_lane_width_draws_what_the_scalar_one_does) {
  Scene *scene = scene_for(&CASES[12]);
  add_layer(scene, "flame-flow");
  Particles layers[] = {random_cloud(CASES[12].cloud, 1), random_cloud(CASES[13].cloud, 2)};
  layers[1].detail_m = 0.02f;
  float *scalar = NULL;
  for (int index = 0; index < COUNT_OF(ALL_LANES); index++) {
    Device *tier = cpu_device_create(pool, ALL_LANES[index], &(Error){0});
    if (!tier) continue;
    float *picture = render_linear(scene, QUALITY_FINAL, tier, pool, layers);
    if (!scalar) scalar = picture;
    print_message("%-9s %.1f dB\n", ALL_LANES[index], psnr_db(picture, scalar, PIXELS));
    assert_between(psnr_db(picture, scalar, PIXELS), 55, 200);
    if (picture != scalar) free(picture);
    device_destroy(tier);
  }
  free(scalar);
  free_particles(layers, 2);
  scene_free(scene);
}

// Scalar code has no net. The far plane cuts the flame, which shortens its last steps.
TEST(a_net_gives_what_every_ray_would) {
  Device *scalar = cpu_device_create(pool, "scalar", &(Error){0});
  if (!scalar) skip();
  Scene *scene = plain_scene(200, 200);
  scene->camera.far_m = 3.01;
  add_layer(scene, "flame-flow")->shade.brightness_per_m = 2;
  add_layer(scene, "smoke-flow")->shade.extinction_per_m = 0.3;
  add_light(scene, KEYS({"kind", "sky"}));
  const CloudRecipe wide = {6, {0, 0, 0.6}, 0.3, {0.35, 0.5}, false};
  Particles layers[] = {random_cloud(wide, 1), random_cloud(wide, 2)};
  layers[0].detail_m = layers[1].detail_m = 0.05f;
  float *netted = render_linear(scene, QUALITY_GOOD, device, pool, layers);
  float *plain = render_linear(scene, QUALITY_GOOD, scalar, pool, layers);
  assert_between(mean_brightness(plain, 200 * 200), 0.01, 1);
  assert_between(psnr_db(netted, plain, 200 * 200), 55, 140);
  free(netted), free(plain);
  free_particles(layers, 2);
  scene_free(scene);
  device_destroy(scalar);
}

RUN_TESTS(cmocka_unit_test(a_net_gives_what_every_ray_would),
          cmocka_unit_test(random_clouds_match_the_integral),
          cmocka_unit_test(a_crowd_at_one_point_matches_the_integral),
          cmocka_unit_test(layers_share_one_march),
          cmocka_unit_test(one_sphere_matches_its_closed_form),
          cmocka_unit_test(a_sphere_smaller_than_a_pixel_keeps_its_energy),
          cmocka_unit_test(the_flame_sheet_matches_its_integral),
          cmocka_unit_test(every_lane_width_draws_what_the_scalar_one_does))
