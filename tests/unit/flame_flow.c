#include "support/unit.h"

static Scene *small_fire(void) {
  Scene *scene = plain_scene(64, 64);
  scene->air.resolution = 0.4;
  set_layer(add_layer(scene, "flame-flow"), "detail", "0.35");
  return scene;
}

static double mean_of(const Particles *parcels, Channel channel) {
  double sum = 0;
  for (int index = 0; index < parcels->count; index++) sum += parcels->values[channel][index];
  return sum / parcels->count;
}

TEST(every_lane_width_simulates_the_same_bits) {
  Scene *scene = small_fire();
  scene->air.wind_m_per_s[0] = 0.5;
  scene->fps = 25; // between steps
  Particles expected, found;
  simulate(scene, device, 4, &expected);
  assert_true(expected.count > 1000);
  for (int index = 0; index < COUNT_OF(ALL_LANES); index++) {
    Device *tier = cpu_device_create(pool, ALL_LANES[index], &(Error){0});
    if (!tier) continue;
    simulate(scene, tier, 4, &found);
    assert_true(same_particles(&expected, &found));
    free_particles(&found, 1);
    device_destroy(tier);
  }
  free_particles(&expected, 1);
  scene_free(scene);
}

TEST(the_frame_rate_does_not_change_the_fire) {
  Scene *scene = small_fire();
  Particles frames[2];
  simulate(scene, device, 3, &frames[0]);
  scene->fps = 60;
  simulate(scene, device, 6, &frames[1]);
  assert_int_equal(frames[0].count, frames[1].count);
  assert_near(mean_of(&frames[0], CHANNEL_Z), mean_of(&frames[1], CHANNEL_Z), 1e-6);
  free_particles(frames, 2);
  scene_free(scene);
}

// Froude scaling: four times the size is twice the speed. Wind leans it.
TEST(the_fire_rises_scales_and_leans) {
  Scene *scene = small_fire();
  Particles frames[3];
  simulate(scene, device, 1, &frames[0]);
  assert_between(mean_of(&frames[0], CHANNEL_VZ), 1, 5);
  assert_near(mean_of(&frames[0], CHANNEL_X), 0, 0.06);
  scene->air.wind_m_per_s[0] = 2;
  simulate(scene, device, 1, &frames[1]);
  assert_between(mean_of(&frames[1], CHANNEL_X), 0.15, 1);
  scene->air.wind_m_per_s[0] = 0;
  set_layer(scene->layers, "emitter.radius", "1.1");
  simulate(scene, device, 1, &frames[2]);
  assert_near(mean_of(&frames[2], CHANNEL_VZ) / mean_of(&frames[0], CHANNEL_VZ), 2, 0.3);
  assert_near(mean_of(&frames[2], CHANNEL_Z) / mean_of(&frames[0], CHANNEL_Z), 4, 0.6);
  free_particles(frames, 3);
  scene_free(scene);
}

TEST(splitting_keeps_the_fuel_and_the_covariance) {
  static float still[3 * 4096 + 4], values[THROWN_PARCEL_ROWS];
  static int32_t heat[4096], copies;
  const ParcelJob job = {.rows = {values, 1, 1},
                         .air = {.grid = {{16, 16, 16}, {0}, 1},
                                 .flow = still,
                                 .warmth = still,
                                 .heat = heat,
                                 .stride = 4096,
                                 .floor_cells = 1},
                         .swirl_in_s = 1,
                         .rise_fade_s = 1,
                         .longest_sigma_m = 2,
                         .copies = &copies};
  const Parcel parcel = {.covariance = {5, 4, 5, 0, 0, 1}, .fuel = 1, .age = 0.5f}; // 9 along x = y
  parcel_store(&job.rows, 0, &parcel, vector(0, 0, 0));
  parcel_advance(&job, 0);
  const Vector split = row_load_vector(&job.rows, PARCEL_SPLIT, 0);
  assert_int_equal(copies, 2);
  assert_near(values[PARCEL_FUEL], 0.5, 1e-6);
  assert_near(length(split), 0.67 * 3, 0.01);
  assert_near(split.x, split.y, 1e-5);
  assert_near(values[PARCEL_COVARIANCE] + split.x * split.x, 5, 1e-5);
  assert_near(values[PARCEL_COVARIANCE + 1] + split.x * split.y, 4, 1e-5);
}

RUN_TESTS(cmocka_unit_test(every_lane_width_simulates_the_same_bits),
          cmocka_unit_test(the_frame_rate_does_not_change_the_fire),
          cmocka_unit_test(the_fire_rises_scales_and_leans),
          cmocka_unit_test(splitting_keeps_the_fuel_and_the_covariance))
