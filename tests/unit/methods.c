// Each published method against its paper's equations and probabilities. Whole paths, and so
// Wiggs's three methods, are tested in end_to_end/test_paths.py.
#include "support/unit.h"

#define FOR_PARTICLES(frame) for (int index = 0; index < (frame).count; index++)
#define AT(frame, channel) ((double)(frame).values[CHANNEL_##channel][index])

// `changes` ends in a NULL key.
static Particles frame_of(const char *method, const KeyValue *changes, int frame, double fps,
                          double wind_m_per_s) {
  Scene *scene = plain_scene(1, 1);
  scene->fps = fps;
  scene->air.wind_m_per_s[0] = wind_m_per_s;
  Layer *layer = add_layer(scene, method);
  for (; changes->key; changes++) set_layer(layer, changes->key, changes->value);
  Particles particles;
  simulate(scene, device, frame, &particles);
  scene_free(scene);
  return particles;
}

#define CHANGES(...) ((const KeyValue[]){__VA_ARGS__, {0}})

TEST(every_method_is_the_same_at_any_lane_width_and_frame_rate) {
  for (const Method *const *method = METHODS + 1; (*method)->step; method++) {
    Scene *scene = plain_scene(1, 1);
    shrink_layer(scene, add_layer(scene, (*method)->name));
    Particles frames[2];
    simulate(scene, device, 7, &frames[0]); // a quarter of a second
    for (int index = 0; index < COUNT_OF(ALL_LANES); index++) {
      Device *tier = cpu_device_create(pool, ALL_LANES[index], &(Error){0});
      if (!tier) continue;
      scene->fps = index % 2 ? 60 : 24;
      simulate(scene, tier, index % 2 ? 16 : 7, &frames[1]);
      assert_true(frames[0].count > 50 && same_particles(&frames[0], &frames[1]));
      free_particles(&frames[1], 1);
      device_destroy(tier);
    }
    free_particles(frames, 1);
    scene_free(scene);
  }
}

// With nothing to push them, heights are ages, and must fill each tenth of a step alike.
TEST(births_are_spread_within_a_step) {
  Particles stream = frame_of("flame-fractal",
                              CHANGES({"speed", "[60, 60]"}, {"rise", "0"},
                                      {"turbulence.amplitude", "0"}, {"fractal.cutoff", "1"}),
                              2, 25, 0);
  int tenths[10] = {0}, total = 0;
  FOR_PARTICLES(stream) {
    if (AT(stream, Z) < 1 || AT(stream, Z) >= 31) continue;
    tenths[(int)(10 * AT(stream, Z)) % 10]++;
    total++;
  }
  for (int tenth = 0; tenth < 10; tenth++) assert_near(tenths[tenth] * 10.0 / total, 1, 0.07);
  free_particles(&stream, 1);
}

// Liu's equations 3 and 4, and the mean that changes linearly. Nobody dies within the two seconds.
TEST(reeves_births_follow_their_mean) {
  const char *areas[] = {"0", "3"};
  for (int scaled = 0; scaled < 2; scaled++) {
    Particles born =
        frame_of("flame-gaussian",
                 CHANGES({"warm_up", "0"}, {"height", "50"}, {"births.mean", "1000"},
                         {"births.change", "600"}, {"births.screen_area", areas[scaled]}),
                 49, 24, 0);
    assert_near(born.count / (scaled ? 3.0 : 1), 1000 * 2 + 600 * 2 * 2 / 2.0, 130);
    free_particles(&born, 1);
  }
}

TEST(fractal_noise_has_its_gradient_range_and_octaves) {
  uint64_t seed = 3;
  const Fractal fractal = {0.7f, 2.3f, 2.5f};
  for (int sample = 0; sample < 2000; sample++) {
    const Vector at = vector((float)uniform(&seed, -3, 3), (float)uniform(&seed, -3, 3),
                             (float)uniform(&seed, -3, 3));
    const Noise noise = fractal_noise(&fractal, 9, at);
    const Vector nudge = vector(3e-4f, -2e-4f, 4e-4f);
    assert_between(noise.value, -1, 1);
    assert_near(fractal_noise(&fractal, 9, add(at, nudge)).value -
                    fractal_noise(&fractal, 9, subtract(at, nudge)).value,
                2 * dot(noise.gradient, nudge), 1e-5);
    const double weights[] = {1, pow(2.3, -0.7), 0.5 * pow(2.3, -1.4)};
    double sum = 0;
    for (uint32_t octave = 0; octave < 3; octave++)
      sum += weights[octave] *
             smooth_noise(9 + 7919 * octave, scale(at, powf(2.3f, (float)octave))).value;
    assert_near(noise.value, sum / (weights[0] + weights[1] + weights[2]), 1e-4);
  }
}

// Heat is 1 - c t, so the rise adds r (t - c t^2 / 2) to the speed; the wind at most w c t^2 / 2.
TEST(the_fractal_flame_weighs_its_forces_by_heat) {
  Particles flame = frame_of("flame-fractal",
                             CHANGES({"births.mean", "2000"}, {"steps", "500"}, {"speed", "[1, 1]"},
                                     {"rise", "4"}, {"cooling", "1"}, {"wind", "[2, 0, 0]"},
                                     {"turbulence.amplitude", "0"}, {"size", "0.1"},
                                     {"temperature", "[1000, 2000]"}),
                             1, 24, 0);
  assert_true(flame.count > 1500);
  FOR_PARTICLES(flame) {
    const double t = fmax(AT(flame, AGE), 0);
    assert_near(AT(flame, VZ), 1 + 4 * (t - t * t / 2), 0.03);
    assert_between(AT(flame, VX), 0.1 * t * t, t * t + 0.01);
    assert_near(AT(flame, TEMPERATURE), 2000 - 1000 * t, 1);
    assert_near(AT(flame, RADIUS), 0.1 - 0.05 * t, 1e-4);
    if (t > 0.01) assert_near(AT(flame, DENSITY), 1 - t, 2e-3);
  }
  free_particles(&flame, 1);
}

TEST(a_stretched_fractal_sphere_lies_along_its_velocity) {
  Particles flame = frame_of("flame-fractal",
                             CHANGES({"births.mean", "500"}, {"stretch", "0.05"},
                                     {"wind", "[0, 0, 0]"}, {"turbulence.amplitude", "0"}),
                             1, 24, 0);
  assert_true(flame.count > 100);
  FOR_PARTICLES(flame)
  assert_near(AT(flame, SHAPE_ZZ), hypot(AT(flame, SHAPE_XX), 0.05 * AT(flame, VZ)), 3e-4);
  free_particles(&flame, 1);
}

// Their figure 3. With no forces a particle stays over its birthplace.
TEST(the_ballistic_pool_is_full_and_coloured_as_published) {
  Particles flame = frame_of("flame-ballistic",
                             CHANGES({"deviation", "0"}, {"inward", "0"},
                                     {"wind.force", "[0, 0, 0]"}, {"emitter.radius", "1"}),
                             5, 24, 0);
  assert_int_equal(flame.count, 16384);
  double reach = 0, green_error = 0;
  FOR_PARTICLES(flame) {
    const double central = 1 - hypot(AT(flame, X), AT(flame, Y)), spent = AT(flame, SPENT),
                 young = central * (1 - spent);
    const double green = pow(AT(flame, GREEN), 1 / 2.2), blue = pow(AT(flame, BLUE), 1 / 2.2);
    assert_true(AT(flame, RED) == 1);
    assert_near(AT(flame, ALPHA), 1 - spent, 1e-3);
    assert_between(green, 0.5 * young - 1e-3, 0.8 * young + 0.4 * spent + 1e-3);
    assert_between(blue, 0, 0.5 * young + 0.1 * spent + 1e-3);
    assert_near(AT(flame, Z), AT(flame, VZ) * AT(flame, AGE), 2e-3);
    reach += (1 - central) / flame.count;
    green_error += (green - 0.65 * young - 0.2 * spent) / flame.count;
  }
  assert_near(reach, 0.5, 0.01);
  assert_near(green_error, 0, 0.003);
  free_particles(&flame, 1);
}

// At time 2 s a wind of 3 sin(2 pi t) has given a particle of age a: 3 (cos(2 pi a) - 1) / (2 pi).
TEST(the_ballistic_wind_is_a_sine) {
  Particles flame = frame_of("flame-ballistic",
                             CHANGES({"population", "500"}, {"steps", "1000"}, {"warm_up", "2"},
                                     {"deviation", "0"}, {"inward", "0"},
                                     {"wind.force", "[3, 0, 0]"}, {"wind.frequency", "1"}),
                             1, 24, 0);
  FOR_PARTICLES(flame)
  assert_near(AT(flame, VX), 3 * (cos(2 * M_PI * AT(flame, AGE)) - 1) / (2 * M_PI), 0.015);
  assert_int_equal(flame.count, 500);
  free_particles(&flame, 1);
}

// Their equations 5, 9 and 10: sigma is a third of the radius, and the core lives longer.
TEST(the_gaussian_flame_is_born_and_ages_as_published) {
  Particles flame =
      frame_of("flame-gaussian",
               CHANGES({"births.mean", "30000"}, {"emitter.radius", "0.3"}, {"acceleration", "0"},
                       {"jitter", "0"}, {"air.speed", "0"}, {"height", "0.5"}, {"speed.mean", "1"},
                       {"life.variance", "0"}, {"core.life", "0.4"}),
               1, 24, 0);
  double variance = 0, young = 0;
  FOR_PARTICLES(flame) {
    const double age = AT(flame, AGE), reach = hypot(hypot(AT(flame, X), AT(flame, Y)),
                                                     AT(flame, Z) - AT(flame, VZ) * age);
    assert_between(reach, 0, 0.302);
    if (age < 0.4) variance += AT(flame, X) * AT(flame, X), young++;
    if (age > 0.1 && fabs(reach - 0.12) > 0.002)
      assert_near(age / AT(flame, SPENT), reach < 0.12 ? 0.7 : 0.5, 0.002);
    assert_true(AT(flame, RED) >= AT(flame, GREEN) && AT(flame, GREEN) >= AT(flame, BLUE));
    if (AT(flame, SPENT) == 0) assert_true(AT(flame, BLUE) == 1);
    if (AT(flame, SPENT) > 0.8) assert_between(AT(flame, RED) + 100 * AT(flame, GREEN), 0, 0.51);
  }
  assert_near(sqrt(variance / young), 0.1, 0.003);
  assert_near(gaussian_burn(0), 0, 1e-5);
  assert_near(gaussian_burn(0.5f), 1, 1e-5);
  assert_between(gaussian_burn(0.9f), -1, -0.5);
  free_particles(&flame, 1);
}

// Their equations 4 to 10 and Alpha2, against the closed form of the rise.
TEST(the_smoke_cools_and_rises_as_published) {
  Particles smoke = frame_of("smoke-cooling",
                             CHANGES({"steps", "200"}, {"temperature", "[600, 600]"},
                                     {"ambient", "300"}, {"cooling", "0.5"}, {"lift", "0.008"},
                                     {"mass", "2"}, {"speed", "[1, 1]"}, {"scatter", "0"}),
                             1, 24, 3);
  assert_true(smoke.count > 150);
  FOR_PARTICLES(smoke) {
    const double t = fmax(AT(smoke, AGE), 0), excess = 300 * exp(-0.5 * t),
                 gain = 0.004 * 300 / 0.5;
    assert_near(AT(smoke, TEMPERATURE), 300 + excess, 0.15);
    assert_near(AT(smoke, ALPHA), (excess + 0.1 * sin(excess)) / 300, 8e-4);
    assert_near(AT(smoke, VZ), 1 + gain * (1 - exp(-0.5 * t)), 0.015);
    assert_near(AT(smoke, Z), (1 + gain) * t - gain * (1 - exp(-0.5 * t)) / 0.5, 0.04);
    assert_near(AT(smoke, VX), 3 * (1 - exp(-t / 1.5)), 0.015);
  }
  free_particles(&smoke, 1);
}

// Fall speeds of spheres of 200 kg/m^3 by Schiller and Naumann, and Urban's glowing temperatures.
TEST(embers_fall_and_glow_as_measured) {
  const char *diameters[] = {"[0.0005, 0.0005]", "[0.001, 0.001]", "[0.002, 0.002]",
                             "[0.005, 0.005]"};
  const double speeds[] = {0.67, 1.39, 2.6, 5.0};
  for (int size = 0; size < COUNT_OF(diameters); size++) {
    Particles embers = frame_of("ember-flow",
                                CHANGES({"diameter", diameters[size]},
                                        {"emitter.centre", "[0, 0, 500]"}, {"life", "[6, 6]"},
                                        {"turbulence", "0"}, {"twinkle", "0"}, {"cooling", "0.05"}),
                                1, 24, 2);
    int old = 0;
    FOR_PARTICLES(embers) {
      if (AT(embers, AGE) < 4) continue;
      old++;
      assert_near(AT(embers, VZ) / -speeds[size], 1, 0.02);
      assert_near(AT(embers, VX), 2, 0.05);
      assert_near(AT(embers, TEMPERATURE), glow_kelvin((float)speeds[size]), 8);
    }
    assert_true(old > 50);
    free_particles(&embers, 1);
  }
  assert_near(glow_kelvin(1), 1023, 0.01);
  assert_near(glow_kelvin(4), 1223, 0.01);
}

TEST(embers_ride_a_flame_and_leave_it_as_it_was) {
  Scene *scene = plain_scene(1, 1);
  shrink_layer(scene, add_layer(scene, "flame-flow"));
  Particles alone, both[2];
  simulate(scene, device, 1, &alone);
  set_layer(add_layer(scene, "ember-flow"), "speed", "[0.5, 0.5]");
  simulate(scene, device, 1, both);
  assert_true(same_particles(&alone, &both[0]));
  double heights[2];
  particles_range(&both[1], CHANNEL_Z, heights);
  assert_true(heights[0] > -1e-6 && heights[1] > 0.5); // thrown, they would reach 0.01 m
  free_particles(&alone, 1), free_particles(both, 2);
  scene_free(scene);
}

RUN_TESTS(cmocka_unit_test(every_method_is_the_same_at_any_lane_width_and_frame_rate),
          cmocka_unit_test(births_are_spread_within_a_step),
          cmocka_unit_test(reeves_births_follow_their_mean),
          cmocka_unit_test(fractal_noise_has_its_gradient_range_and_octaves),
          cmocka_unit_test(the_fractal_flame_weighs_its_forces_by_heat),
          cmocka_unit_test(a_stretched_fractal_sphere_lies_along_its_velocity),
          cmocka_unit_test(the_ballistic_pool_is_full_and_coloured_as_published),
          cmocka_unit_test(the_ballistic_wind_is_a_sine),
          cmocka_unit_test(the_gaussian_flame_is_born_and_ages_as_published),
          cmocka_unit_test(the_smoke_cools_and_rises_as_published),
          cmocka_unit_test(embers_fall_and_glow_as_measured),
          cmocka_unit_test(embers_ride_a_flame_and_leave_it_as_it_was))
