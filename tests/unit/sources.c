// Emitters, objects in the air's way, fire that spreads, and keyframes.
#include "shapes/mesh_building.h"
#include "sim/simulation.h"
#include "sim/source.h"
#include "support/unit.h"

static Layer *add_coarse(Scene *scene, const char *method, const KeyValue *keys) {
  Layer *layer = add_layer(scene, method);
  shrink_layer(scene, layer);
  for (; keys->key; keys++) set_layer(layer, keys->key, keys->value);
  return layer;
}

static double world_at(const Particles *particles, int axis, int index) {
  return particles->origin_m[axis] + particles->values[axis][index];
}

TEST(keyframes_pass_through_their_keys_and_never_overshoot) {
  static const double times[] = {0, 1, 1.5, 4}, values[] = {2, 3, 10, 10.5};
  double field = 0, before = 0, now;
  Track *tracks = NULL, *track = track_add(&tracks, &field, 1, 4, &(Error){0});
  for (int key = 0; key < 4; key++) track->keys[key] = (Keyframe){times[key], {values[key]}};
  for (int step = -100; step <= 500; step++, before = now) {
    track_value(track, step / 100.0, &now);
    assert_between(now, fmax(before, 2), 10.5);
    if (step == 150) assert_near(now, 10, 1e-12);
  }
  track->ease = EASE_LINEAR;
  assert_near(POSED(double, tracks, &field, 1.25), 6.5, 1e-12);
  track->ease = EASE_STEP;
  assert_near(POSED(double, tracks, &field, 1.49), 3, 0);
  tracks_free(tracks);
}

TEST(shapes_have_their_areas) {
  Scene *scene = plain_scene(8, 8);
  assert_near(mesh_area_m2(&add_object(scene, KEYS({"shape", "box"}, {"size", "[1, 2, 3]"}))->mesh),
              22, 1e-4);
  assert_near(mesh_area_m2(&add_object(scene, KEYS({"shape", "sphere"}, {"radius", "1"}))->mesh),
              4 * M_PI, 0.03);
  assert_near(
      mesh_area_m2(
          &add_object(scene, KEYS({"shape", "capsule"}, {"radius", "1"}, {"length", "3"}))->mesh),
      10 * M_PI, 0.06);
  scene_free(scene);
}

// Young parcels lie on the emitter, and reach to its ends.
TEST(each_emitter_gives_fuel_where_it_is) {
  static const struct {
    const char *shape;
    double half_m[2];
  } cases[] = {{"disc", {0.2, 0.2}}, {"box", {0.3, 0.15}}, {"sphere", {0.2, 0.2}},
               {"line", {0.6, 0.2}}, {"jet", {0.2, 0.2}},  {"burst", {0.2, 0.2}}};
  for (int index = 0; index < COUNT_OF(cases); index++) {
    Scene *scene = plain_scene(8, 8);
    add_coarse(scene, "flame-flow",
               KEYS({"emitter.shape", cases[index].shape}, {"emitter.radius", "0.2"},
                    {"emitter.size", "[0.6, 0.3, 0.1]"}, {"emitter.length", "1.2"},
                    {"emitter.centre", "[1, 0, 1]"}, {"power", "60"}, {"start", "-0.1"},
                    {"patchiness", "0"}));
    Particles parcels;
    simulate(scene, device, 1, &parcels);
    for (int axis = 0; axis < 2; axis++) {
      double farthest = 0;
      for (int parcel = 0; parcel < parcels.count; parcel++)
        if (parcels.values[CHANNEL_AGE][parcel] < 0.008)
          farthest = fmax(farthest, fabs(world_at(&parcels, axis, parcel) - (axis == 0)));
      assert_near(farthest, cases[index].half_m[axis], 0.08);
    }
    free_particles(&parcels, 1);
    scene_free(scene);
  }
}

// At 20 m/s the emitter crosses 17 cm in a step, and yet no centimetre of its trail is empty.
TEST(a_fast_emitter_leaves_no_gaps) {
  Scene *scene = plain_scene(8, 8);
  const Layer *flame = add_coarse(
      scene, "flame-flow",
      KEYS({"emitter.radius", "0.01"}, {"power", "130"}, {"start", "-0.2"}, {"detail", "0.7"}));
  add_motion(scene, ((SourceSettings *)flame->settings)->centre_m, (double[]){20, 0, 0});
  scene->air.cell_budget = 20000;
  Particles parcels;
  simulate(scene, device, 1, &parcels);
  int counts[100] = {0};
  for (int index = 0; index < parcels.count; index++) {
    const double behind_cm = -100 * world_at(&parcels, 0, index);
    if (behind_cm >= 0 && behind_cm < 100) counts[(int)behind_cm]++;
  }
  for (int index = 0; index < 100; index++) assert_between(counts[index], 2, 200);
  free_particles(&parcels, 1);
  scene_free(scene);
}

TEST(a_lid_turns_the_flame_the_smoke_and_the_embers) {
  Scene *scene = plain_scene(8, 8);
  add_object(scene, KEYS({"shape", "box"}, {"size", "[0.6, 0.6, 0.2]"}, {"centre", "[0, 0, 0.5]"}));
  add_coarse(scene, "flame-flow", KEYS({"emitter.radius", "0.2"}, {"power", "130"}));
  add_coarse(scene, "smoke-flow", KEYS({"amount", "4"}));
  add_coarse(scene, "ember-flow",
             KEYS({"emitter.radius", "0.1"}, {"births.mean", "500"}, {"speed", "[4, 8]"}));
  scene->air.resolution = 0.5;
  Particles layers[3];
  simulate(scene, device, 2, layers);
  for (int layer = 0; layer < 3; layer++) {
    int inside = 0, beside = 0;
    for (int index = 0; index < layers[layer].count; index++) {
      const double out =
          fmax(fabs(world_at(&layers[layer], 0, index)), fabs(world_at(&layers[layer], 1, index)));
      const bool level = fabs(world_at(&layers[layer], 2, index) - 0.5) < 0.07;
      inside += level && out < 0.27;
      beside += level && out > 0.3;
    }
    assert_between(inside, 0,
                   layer < 2 ? 0.002 * layers[layer].count : 0); // parcels know it only to a cell
    assert_true(beside > 3);
  }
  free_particles(layers, 3);
  scene_free(scene);
}

TEST(a_vortex_spins_the_flame_its_own_way) {
  Scene *scene = plain_scene(8, 8);
  add_coarse(scene, "flame-flow", KEYS({"swirl", "0"}));
  scene->air.vortex_m_per_s = -1.5;
  Particles parcels;
  simulate(scene, device, 1, &parcels);
  double spin = 0;
  for (int index = 0; index < parcels.count; index++) {
    const double x = parcels.values[0][index], y = parcels.values[1][index];
    spin += (x * parcels.values[CHANNEL_VY][index] - y * parcels.values[CHANNEL_VX][index]) /
            hypot(x, y) / parcels.count;
  }
  assert_between(spin, -3, -0.5);
  free_particles(&parcels, 1);
  scene_free(scene);
}

// How many parcels are young, and the farthest of them along x.
static int burning(const Scene *scene, int frame, double *front_m) {
  Particles layers[2] = {0};
  simulate(scene, device, frame, layers);
  int count = 0;
  *front_m = -INFINITY;
  for (int index = 0; index < layers->count; index++) {
    if (layers->values[CHANNEL_DENSITY][index] == 0 || layers->values[CHANNEL_AGE][index] > 0.05)
      continue;
    *front_m = fmax(*front_m, world_at(layers, 0, index));
    count++;
  }
  free_particles(layers, 2);
  return count;
}

static Scene *plank_scene(const char *lit) {
  Scene *scene = plain_scene(8, 8);
  add_object(scene,
             KEYS({"shape", "box"}, {"size", "[1.2, 0.2, 0.05]"}, {"centre", "[0.6, 0, 0.025]"}));
  add_coarse(scene, "flame-flow",
             KEYS({"emitter.object", "a"}, {"power", "200"}, {"spread.speed", "0.5"},
                  {"spread.from", "[0, 0, 0]"}, {"spread.lit", lit}, {"duration", "0.8"},
                  {"patchiness", "0"}, {"detail", "0.4"}));
  return scene;
}

TEST(fire_creeps_along_a_plank_and_burns_out) {
  Scene *scene = plank_scene("yes");
  double front_m;
  assert_true(burning(scene, 25, &front_m) > 0);
  assert_near(front_m, 0.55, 0.2);
  assert_int_equal(burning(scene, 85, &front_m), 0);
  scene_free(scene);
}

TEST(an_ember_lights_the_fuel_that_it_lands_on) {
  Scene *scene = plank_scene("no");
  double front_m;
  Layer *embers =
      add_coarse(scene, "ember-flow",
                 KEYS({"emitter.centre", "[0.3, 0, 0.3]"}, {"emitter.direction", "[0, 0, -1]"},
                      {"emitter.radius", "0.01"}, {"kindling", "0"}));
  assert_int_equal(burning(scene, 15, &front_m), 0);
  set_layer(embers, "kindling", "1");
  assert_true(burning(scene, 15, &front_m) > 0);
  scene_free(scene);
}

// Everything at once: it must give the same bits at every lane width, and after a checkpoint.
TEST(a_whole_scene_repeats_exactly) {
  Scene *scene = whole_scene(8, 8);
  Particles expected[3], found[3];
  simulate(scene, device, 4, expected);
  for (int index = 0; index <= COUNT_OF(ALL_LANES); index++) {
    Device *tier =
        index < COUNT_OF(ALL_LANES) ? cpu_device_create(pool, ALL_LANES[index], &(Error){0}) : NULL;
    if (tier) simulate(scene, tier, 4, found);
    device_destroy(tier);
    if (index == COUNT_OF(ALL_LANES)) {
      Error error = {0};
      char *bytes;
      size_t size;
      FILE *stream = open_memstream(&bytes, &size);
      Simulation *first = simulation_create(scene, device, &error),
                 *second = simulation_create(scene, device, &error);
      assert_true(simulation_frame(first, 2, found, &error) &&
                  simulation_save(first, stream, &error) && fclose(stream) == 0);
      free_particles(found, 3);
      assert_true(simulation_restore(second, bytes, size, &error) &&
                  simulation_frame(second, 4, found, &error));
      simulation_destroy(first), simulation_destroy(second), free(bytes);
    } else if (!tier) {
      continue;
    }
    for (int layer = 0; layer < 3; layer++)
      assert_true(expected[layer].count > 0 && same_particles(&expected[layer], &found[layer]));
    free_particles(found, 3);
  }
  free_particles(expected, 3);
  scene_free(scene);
}

RUN_TESTS(cmocka_unit_test(keyframes_pass_through_their_keys_and_never_overshoot),
          cmocka_unit_test(shapes_have_their_areas),
          cmocka_unit_test(each_emitter_gives_fuel_where_it_is),
          cmocka_unit_test(a_fast_emitter_leaves_no_gaps),
          cmocka_unit_test(a_lid_turns_the_flame_the_smoke_and_the_embers),
          cmocka_unit_test(a_vortex_spins_the_flame_its_own_way),
          cmocka_unit_test(fire_creeps_along_a_plank_and_burns_out),
          cmocka_unit_test(an_ember_lights_the_fuel_that_it_lands_on),
          cmocka_unit_test(a_whole_scene_repeats_exactly))
