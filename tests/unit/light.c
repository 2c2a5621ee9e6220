// Lit smoke, lit objects, and the lens and shutter, against closed forms.
#include "support/unit.h"

enum { SIDE = 96, PIXELS = SIDE * SIDE };

static const float *pixel(const float *picture, int column, int row) {
  return picture + (size_t)4 * (row * SIDE + column);
}

static Scene *parallel_scene(const double eye_m[3], const double look_at_m[3], double extent_m) {
  Scene *scene = plain_scene(SIDE, SIDE);
  memcpy(scene->camera.eye_m, eye_m, sizeof scene->camera.eye_m);
  memcpy(scene->camera.look_at_m, look_at_m, sizeof scene->camera.look_at_m);
  scene->camera.projection = VIEW_ORTHOGRAPHIC;
  scene->camera.extent_m = extent_m;
  return scene;
}

static Particles one_sphere(float radius_m, float height_m) {
  Particles sphere =
      random_cloud((CloudRecipe){1, {0, 0, height_m}, 0, {radius_m, radius_m}, false}, 1);
  sphere.values[CHANNEL_DENSITY][0] = sphere.values[CHANNEL_ALPHA][0] = 1;
  sphere.values[CHANNEL_TEMPERATURE][0] = 1800;
  for (int axis = 0; axis < 3; axis++) sphere.values[CHANNEL_VX + axis][0] = 0;
  return sphere;
}

// A metre cube of smoke, seen from the side under a sun overhead. At depth d a ray gathers
// albedo E p exp(-sigma d) (1 - exp(-sigma)).
TEST(a_uniform_medium_transmits_and_scatters_as_it_should) {
  enum { ACROSS = 44 };
  const double sigma = 1.5, forward = 0.4, spacing = 1.0 / ACROSS;
  Scene *scene = parallel_scene((double[]){0, -5, 0.5}, (double[]){0, 0, 0.5}, 1);
  add_light(scene, KEYS({"kind", "sun"}, {"direction", "[0, 0, 1]"}, {"strength", "3"}));
  Layer *layer = add_layer(scene, "import");
  layer->shade = (Shade){.model = MODEL_SCATTER,
                         .falloff = FALLOFF_BIWEIGHT,
                         .sheet_density = 1,
                         .forward = forward,
                         .colour = {0.8, 0.5, 0.2},
                         .extinction_per_m = sigma / (32 * M_PI / 105 * 8)};
  Particles cube = particles_describe(ACROSS * ACROSS * ACROSS, 0);
  assert_true(particles_allocate(&cube, &(Error){0}));
  cube.uniform[CHANNEL_RADIUS] = (float)(2 * spacing);
  for (int index = 0; index < cube.count; index++)
    for (int axis = 0, rest = index; axis < 3; axis++, rest /= ACROSS)
      cube.values[axis][index] = (float)((rest % ACROSS + 0.5) * spacing - (axis < 2 ? 0.5 : 0));
  float *picture = render_linear(scene, QUALITY_FINAL, device, pool, &cube);
  const double phase = (1 - forward * forward) / pow(1 + forward * forward, 1.5) / (4 * M_PI);
  for (int row = 20; row < 80; row += 14) {
    const float *seen = pixel(picture, SIDE / 2, row);
    const double light = 3 * M_PI * phase * exp(-sigma * (row + 0.5) / SIDE) * (1 - exp(-sigma));
    assert_near(1 - seen[3], exp(-sigma), 0.004);
    assert_near(seen[0] / (0.8 * light), 1, 0.04);
    assert_near(seen[2] / (0.2 * light), 1, 0.04);
  }
  free(picture);
  free_particles(&cube, 1);
  scene_free(scene);
}

// A thin sphere's intensity is its colour times its extinction times its mass. The ground at x from
// its foot then shows albedo I h / (pi (h^2 + x^2)^1.5), and a block casts a shadow there.
TEST(a_small_emitter_lights_the_ground_by_the_inverse_square) {
  const double radius = 0.02, height = 0.5, intensity = 4e6 * 0.1 * 4 * M_PI / 15 * pow(radius, 3);
  Scene *scene = parallel_scene((double[]){0, 0, 5}, (double[]){0, 0, 0}, 3);
  add_object(scene, KEYS({"shape", "ground"}, {"material", "plain"}));
  add_object(scene, KEYS({"shape", "box"}, {"centre", "[-0.5, 0, 0.15]"}));
  Layer *layer = add_layer(scene, "import");
  layer->shade.ramp = (Ramp){1, {{0, 4e6, 2e6, 0}}};
  layer->shade.extinction_per_m = 0.1;
  Particles sphere = one_sphere((float)radius, (float)height);
  float *picture = render_linear(scene, QUALITY_FINAL, device, pool, &sphere);
  for (int column = SIDE / 2 + 6; column < SIDE; column += 9) {
    const double x = (column + 0.5 - SIDE / 2.0) * 3 / SIDE, y = 1.5 / SIDE;
    const double expected =
        0.5 * intensity * height / (M_PI * pow(height * height + x * x + y * y, 1.5));
    assert_near(pixel(picture, column, SIDE / 2)[0] / expected, 1, 0.03);
    assert_near(pixel(picture, column, SIDE / 2)[1] / expected, 0.5, 0.015);
  }
  assert_between(pixel(picture, 15, SIDE / 2)[0] / pixel(picture, SIDE - 16, SIDE / 2)[0], 0, 0.1);
  free(picture);
  free_particles(&sphere, 1);
  scene_free(scene);
}

// A wall through a sphere's centre hides half of it, and the wall's edge covers pixels in part.
TEST(an_object_hides_what_is_behind_it_with_a_smooth_edge) {
  Scene *scene = parallel_scene((double[]){0, -5, 1}, (double[]){0, 0, 1}, 1);
  Layer *layer = add_layer(scene, "import");
  layer->shade.extinction_per_m = 0.01;
  Particles sphere = one_sphere(0.4f, 1);
  float *open = render_linear(scene, QUALITY_FINAL, device, pool, &sphere);
  Object *wall = add_object(scene, KEYS({"shape", "box"}, {"size", "[2, 2, 2]"},
                                        {"centre", "[1, 1, 1]"}, {"colour", "[0, 0, 0]"}));
  wall->placement.centre_m[0] += 0.3 / SIDE;
  float *hidden = render_linear(scene, QUALITY_FINAL, device, pool, &sphere);
  assert_near(pixel(hidden, 40, 48)[0] / pixel(open, 40, 48)[0], 1, 0.005);
  assert_near(pixel(hidden, 55, 48)[0] / pixel(open, 55, 48)[0], 0.5, 0.01);
  assert_near(pixel(hidden, 48, 2)[3], 0.7, 0.05);
  assert_near(pixel(hidden, 49, 2)[3], 1, 1e-6);
  free(open), free(hidden);
  free_particles(&sphere, 1);
  scene_free(scene);
}

typedef struct {
  double light, middle_px, variance_px2; // the last two along x
} Spread;

static Spread measure(const Scene *scene, const Particles *sphere) {
  float *picture = render_linear(scene, QUALITY_FINAL, device, pool, sphere);
  double sums[3] = {0};
  for (int index = 0; index < PIXELS; index++)
    for (int power = 0; power < 3; power++)
      sums[power] += picture[(size_t)4 * index] * pow(index % SIDE, power);
  free(picture);
  return (Spread){sums[0], sums[1] / sums[0], sums[2] / sums[0] - pow(sums[1] / sums[0], 2)};
}

// A trail of length L adds L^2 / 12 to the variance, and a lens's disc of radius c adds c^2 / 4.
TEST(blurs_keep_the_light_and_spread_it_by_the_right_amount) {
  static const char *const looks[][2] = {
      {"ramp", "volume"}, {"flame", "volume"}, {"ember", "streaks"}};
  for (int look = 0; look < COUNT_OF(looks); look++) {
    Scene *scene = plain_scene(SIDE, SIDE);
    Layer *layer = add_layer(scene, "import");
    set_layer(layer, "shade.model", looks[look][0]);
    set_layer(layer, "draw", looks[look][1]);
    layer->shade.extinction_per_m = 0.1;
    const double px_per_m = SIDE / (2 * tan(M_PI / 12)) / 3, trail_px = 20, disc_px = 8;
    Particles sphere = one_sphere(0.08f, 0.6f);
    const Spread sharp = measure(scene, &sphere);

    scene->camera.focus_m = 1.5;
    scene->camera.aperture_m = 2 * disc_px / px_per_m;
    const Spread soft = measure(scene, &sphere);
    assert_near(soft.light / sharp.light, 1, 0.01);
    assert_near((soft.variance_px2 - sharp.variance_px2) / (disc_px * disc_px / 4), 1, 0.1);

    scene->camera.aperture_m = 0;
    scene->camera.motion_blur = true;
    for (int camera_moves = 0; camera_moves < 2; camera_moves++) {
      const double speed = trail_px / px_per_m * 48;
      sphere.values[CHANNEL_VX][0] = camera_moves ? 0 : (float)speed;
      if (camera_moves) add_motion(scene, scene->camera.eye_m, (double[]){-speed, 0, 0});
      if (camera_moves) add_motion(scene, scene->camera.look_at_m, (double[]){-speed, 0, 0});
      const Spread moving = measure(scene, &sphere);
      assert_near(moving.light / sharp.light, 1, 0.015);
      assert_near(sharp.middle_px - moving.middle_px, trail_px / 2, 0.3);
      if (layer->draw == DRAW_VOLUME) // a streak is even to its ends
        assert_near((moving.variance_px2 - sharp.variance_px2) / (trail_px * trail_px / 12), 1,
                    0.1);
    }
    free_particles(&sphere, 1);
    scene_free(scene);
  }
}

TEST(glow_moves_light_and_white_balance_makes_a_body_neutral) {
  Scene *scene = plain_scene(SIDE, SIDE);
  set_layer(add_layer(scene, "import"), "shade.model", "ember");
  Particles sphere = one_sphere(0.08f, 0.6f);
  const Spread plain = measure(scene, &sphere);
  scene->film.glow = 0.5;
  const Spread glowing = measure(scene, &sphere);
  assert_near(glowing.light / plain.light, 1, 0.01);
  assert_true(glowing.variance_px2 > 2 * plain.variance_px2);

  // A body of 6500 K has G / R = 0.9428 and B / R = 0.9923.
  sphere.values[CHANNEL_TEMPERATURE][0] = 3000;
  scene->film.white_k = 3000;
  float *picture = render_linear(scene, QUALITY_GOOD, device, pool, &sphere);
  const float *middle = pixel(picture, SIDE / 2, SIDE / 2);
  assert_near(middle[1] / middle[0], 0.9428, 0.005);
  assert_near(middle[2] / middle[0], 0.9923, 0.005);
  free(picture);
  free_particles(&sphere, 1);
  scene_free(scene);
}

RUN_TESTS(cmocka_unit_test(a_uniform_medium_transmits_and_scatters_as_it_should),
          cmocka_unit_test(a_small_emitter_lights_the_ground_by_the_inverse_square),
          cmocka_unit_test(an_object_hides_what_is_behind_it_with_a_smooth_edge),
          cmocka_unit_test(blurs_keep_the_light_and_spread_it_by_the_right_amount),
          cmocka_unit_test(glow_moves_light_and_white_balance_makes_a_body_neutral))
