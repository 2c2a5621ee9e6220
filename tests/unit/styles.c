// Flat draw styles and cameras, against areas and other closed forms.
#include "support/reference.h"
#include "support/unit.h"

enum { SIDE = 64, PIXELS = SIDE * SIDE, CENTRE = 4 * (32 * SIDE + 32) };

// A parallel view along +y in which a pixel is a metre.
static Scene *metre_grid(void) {
  Scene *scene = plain_scene(SIDE, SIDE);
  scene->camera = (CameraSettings){.eye_m = {0, -100, 0},
                                   .projection = VIEW_ORTHOGRAPHIC,
                                   .extent_m = SIDE,
                                   .far_m = 1e9,
                                   .shutter_degrees = 180};
  return scene;
}

static Layer *add_style(Scene *scene, const char *draw, Blend blend) {
  Layer *layer = add_layer(scene, "import");
  set_layer(layer, "draw", draw);
  layer->shade.model = MODEL_COLOUR;
  layer->style.blend = blend;
  return layer;
}

// White and opaque, unless the caller changes its stand-ins.
static Particles one_particle(double x, double y, double z, double radius_m) {
  Particles one = particles_describe(1, 0);
  require(particles_allocate(&one, &(Error){0}), &(Error){0});
  one.uniform[CHANNEL_RADIUS] = (float)radius_m;
  one.origin_m[0] = x, one.origin_m[1] = y, one.origin_m[2] = z;
  return one;
}

static double total_light(const Scene *scene, Particles *one) {
  float *picture = render_linear(scene, QUALITY_GOOD, device, pool, one);
  const double light = mean_brightness(picture, PIXELS) * PIXELS;
  free(picture);
  free_particles(one, 1);
  return light;
}

TEST(an_ember_keeps_its_light_across_pixels_and_at_any_speed) {
  Scene *scene = metre_grid();
  add_style(scene, "streaks", BLEND_ADDITIVE);
  const double radii[] = {0.01, 0.2, 0.7, 1.4, 1.6, 6};
  uint64_t seed = 1;
  for (int sample = 0; sample < 120; sample++) {
    const double radius = radii[sample % 6], speed = sample % 4 ? 48 * uniform(&seed, 0, 20) : 0,
                 angle = uniform(&seed, 0, 2 * M_PI);
    Particles ember = one_particle(uniform(&seed, -1, 1), 0, uniform(&seed, -1, 1), radius);
    ember.uniform[CHANNEL_VX] = (float)(speed * cos(angle));
    ember.uniform[CHANNEL_VZ] = (float)(speed * sin(angle));
    assert_near(total_light(scene, &ember) / (M_PI * radius * radius), 1, 0.012);
  }
  scene_free(scene);
}

// 20 m in the half of 1/24 s that the shutter is open, ending where the particle is.
TEST(a_streak_covers_the_shutter) {
  Scene *scene = metre_grid();
  add_style(scene, "streaks", BLEND_ADDITIVE);
  Particles ember = one_particle(10, 0, -0.5, 0.3);
  ember.uniform[CHANNEL_VX] = 20 * 48;
  float *picture = render_linear(scene, QUALITY_GOOD, device, pool, &ember);
  for (int offset = -20; offset < 20; offset++) {
    if (fabs(offset + 0.5) < 8) assert_near(picture[CENTRE + 4 * offset], picture[CENTRE], 1e-6);
    if (fabs(offset + 0.5) > 12) assert_true(picture[CENTRE + 4 * offset] == 0);
  }
  assert_true(picture[CENTRE] > 0.005);
  free(picture);
  free_particles(&ember, 1);
  scene_free(scene);
}

TEST(each_style_covers_its_area) {
  // The soft spot's mean over its disc is 1/3. Crossed quads show |cos| + |sin| of one quad.
  const struct {
    const char *draw, *texture;
    double radius, area[2];
  } cases[] = {{"points", "soft", 9, {4 * M_PI, 4 * M_PI}},
               {"lines", "soft", 9, {4 * M_PI + 80, 4 * M_PI + 80}},
               {"triangles", "soft", 20, {300 * sqrt(3), 300 * sqrt(3)}},
               {"triangles", "soft", 0.2, {0.028 * sqrt(3), 0.032 * sqrt(3)}},
               {"sprites", "soft", 20, {400 * M_PI / 3, 400 * M_PI / 3}},
               {"sprites", "soft", 0.2, {0.04 * M_PI / 3, 0.04 * M_PI / 3}},
               {"sprites", "disc", 20, {388 * M_PI, 388 * M_PI}},
               {"crossed", "soft", 20, {400 * M_PI / 3, 400 * M_PI / 3 * M_SQRT2}}};
  for (int index = 0; index < COUNT_OF(cases); index++) {
    Scene *scene = metre_grid();
    Layer *layer = add_style(scene, cases[index].draw, BLEND_ADDITIVE);
    set_layer(layer, "style.texture", cases[index].texture);
    layer->style.width_px = 4.0 * 1080 / SIDE;
    Particles one = one_particle(0.3, 0, 0.1, cases[index].radius);
    one.uniform[CHANNEL_VX] = 600, one.uniform[CHANNEL_VZ] = 800;
    assert_between(total_light(scene, &one), 0.98 * cases[index].area[0],
                   1.02 * cases[index].area[1]);
    scene_free(scene);
  }
}

// A red disc before, within and behind a green sphere of optical depth 1.
TEST(flats_take_their_place_among_the_volumes) {
  for (int index = 0; index < 6; index++) {
    const int place = index / 2;
    const double before = exp(-0.5 * place), after = exp(-1) / before,
                 opacity = index % 2 ? 0.6 : 0;
    Scene *scene = metre_grid();
    add_style(scene, "volume", BLEND_OVER)->shade.extinction_per_m = 0.05;
    add_style(scene, "sprites", (Blend)(index % 2))->style.texture = TEXTURE_DISC;
    Particles layers[] = {one_particle(0.5, 0, -0.5, 20), one_particle(0, 30 * (place - 1), 0, 10)};
    layers[0].uniform[CHANNEL_RED] = layers[1].uniform[CHANNEL_GREEN] = 0;
    layers[1].uniform[CHANNEL_ALPHA] = 0.6f;
    float *picture = render_linear(scene, QUALITY_FINAL, device, pool, layers);
    assert_near(picture[CENTRE], 0.6 * before, 0.012);
    assert_near(picture[CENTRE + 1], 1 - before + before * (1 - opacity) * (1 - after), 0.012);
    assert_near(picture[CENTRE + 3], 1 - exp(-1) * (1 - opacity), 0.001);
    free(picture);
    free_particles(layers, 2);
    scene_free(scene);
  }
}

TEST(the_nearer_of_two_opaque_sprites_wins) {
  for (int order = -1; order <= 1; order += 2) {
    Scene *scene = metre_grid();
    for (int layer = 0; layer < 2; layer++)
      add_style(scene, "sprites", BLEND_OVER)->style.texture = TEXTURE_DISC;
    Particles layers[] = {one_particle(0, 0, 0, 10), one_particle(0, 5 * order, 0, 10)};
    layers[0].uniform[CHANNEL_RED] = 0;
    float *picture = render_linear(scene, QUALITY_GOOD, device, pool, layers);
    assert_near(picture[CENTRE], order < 0, 0.002);
    free(picture);
    free_particles(layers, 2);
    scene_free(scene);
  }
}

// Embers make a tile's slabs begin elsewhere, which must not show in the flame.
TEST(added_embers_leave_a_flame_s_pixels_alone) {
  Scene *scene = plain_scene(SIDE, SIDE);
  add_layer(scene, "flame-flow");
  Particles layers[] = {random_cloud((CloudRecipe){300, {0, 0, 0.6}, 0.4, {0.06, 0.08}, true}, 1),
                        random_cloud((CloudRecipe){40, {0, 0, 0.6}, 1.5, {0.01, 0.01}, false}, 2)};
  layers[0].detail_m = 0.05f;
  float *alone = render_linear(scene, QUALITY_GOOD, device, pool, layers);
  add_style(scene, "points", BLEND_ADDITIVE)->style.opacity = 1e-9;
  float *both = render_linear(scene, QUALITY_GOOD, device, pool, layers);
  assert_between(psnr_db(both, alone, PIXELS), 70, 200);
  free(alone), free(both);
  free_particles(layers, 2);
  scene_free(scene);
}

TEST(a_parallel_view_is_the_limit_of_a_distant_one) {
  Scene *scene = plain_scene(SIDE, SIDE);
  add_layer(scene, "import");
  Particles cloud = random_cloud((CloudRecipe){100, {0, 0, 0}, 0.4, {0.08, 0.15}, true}, 4);
  scene->camera = (CameraSettings){.eye_m = {3e5, -4e5, 0}, .fov_degrees = 1.5 / 5e5 * 180 / M_PI};
  float *truth = reference_picture(scene, &cloud, 3);
  scene->camera = (CameraSettings){
      .eye_m = {3, -4, 0}, .projection = VIEW_ORTHOGRAPHIC, .extent_m = 1.5, .far_m = 1e9};
  float *picture = render_linear(scene, QUALITY_FINAL, device, pool, &cloud);
  assert_between(psnr_db(picture, truth, PIXELS), 60, 200);
  free(truth), free(picture);
  free_particles(&cloud, 1);
  scene_free(scene);
}

// A plane through a sphere's centre leaves half of its optical depth.
TEST(near_and_far_planes_cut) {
  const double planes[][3] = {
      {100, 1e9, 0.5}, {0, 100, 0.5}, {0, 70, 0}, {130, 1e9, 0}, {70, 130, 1}};
  for (int index = 0; index < COUNT_OF(planes); index++) {
    Scene *scene = metre_grid();
    scene->camera.near_m = planes[index][0], scene->camera.far_m = planes[index][1];
    add_style(scene, "volume", BLEND_OVER)->shade.extinction_per_m = 0.05;
    add_style(scene, "sprites", BLEND_ADDITIVE);
    Particles layers[] = {one_particle(0.5, 0, -0.5, 20), one_particle(0.5, -25, -0.5, 10)};
    layers[0].uniform[CHANNEL_RED] = 0;
    float *picture = render_linear(scene, QUALITY_GOOD, device, pool, layers);
    assert_near(picture[CENTRE + 3], 1 - exp(-planes[index][2]), 1e-3);
    assert_near(picture[CENTRE], planes[index][0] < 75 && planes[index][1] > 75, 0.01);
    free(picture);
    free_particles(layers, 2);
    scene_free(scene);
  }
}

RUN_TESTS(cmocka_unit_test(an_ember_keeps_its_light_across_pixels_and_at_any_speed),
          cmocka_unit_test(a_streak_covers_the_shutter),
          cmocka_unit_test(each_style_covers_its_area),
          cmocka_unit_test(flats_take_their_place_among_the_volumes),
          cmocka_unit_test(the_nearer_of_two_opaque_sprites_wins),
          cmocka_unit_test(added_embers_leave_a_flame_s_pixels_alone),
          cmocka_unit_test(a_parallel_view_is_the_limit_of_a_distant_one),
          cmocka_unit_test(near_and_far_planes_cut))
