// The kernels' building blocks.
#include "render/kd_tree.h"
#include "support/unit.h"

TEST(elementary_functions_match_libm) {
  uint64_t seed = 1;
  for (int sample = 0; sample < 20000; sample++) {
    const float x = (float)uniform(&seed, -20, 20);
    assert_near(exponential(x) / exp((double)x), 1, 3e-6);
    assert_near(log_two(expf(x)), log2((double)expf(x)), 3e-6);
    assert_near(phase_of(x).sine, sin(2 * M_PI * x), 5e-6);
    assert_near(phase_of(x).cosine, cos(2 * M_PI * x), 5e-6);
    assert_true(round_down(x) == floorf(x));
    float clear;
    assert_near(escaping_share(x * x, &clear) * x * x, -expm1(-(double)x * x), 2e-4);
    assert_near(clear, exp(-(double)x * x), 2e-4);
  }
}

// Pairs of draws, from neighbouring counters and within one key, fill a 16 by 16 table evenly.
TEST(random_numbers_are_even_and_unrelated) {
  enum { SAMPLES = 256000 };
  int tables[2][256] = {{0}};
  for (uint32_t counter = 0; counter < SAMPLES; counter++) {
    const uint32_t key = random_key(7, 2 * counter);
    const int first = (int)(16 * random_unit(key, 0)) * 16;
    tables[0][first + (int)(16 * random_unit(key, 1))]++;
    tables[1][first + (int)(16 * random_unit(random_key(7, 2 * counter + 1), 0))]++;
  }
  for (int table = 0; table < 2; table++) {
    double chi_squared = 0;
    for (int cell = 0; cell < 256; cell++) chi_squared += pow(tables[table][cell] - 1000, 2) / 1000;
    assert_between(chi_squared, 180, 340); // 255 degrees of freedom
  }
}

// A B-spline reproduces a linear field exactly.
TEST(the_air_is_sampled_with_its_gradient) {
  enum { SIDE = 16, CELLS = SIDE * SIDE * SIDE };
  static float flow[3 * CELLS + 4];
  for (int cell = 0; cell < CELLS; cell++) {
    const int x = cell % SIDE, y = cell / SIDE % SIDE, z = cell / SIDE / SIDE;
    flow[cell] = (float)(x + 2 * y), flow[CELLS + cell] = (float)(3 * z),
    flow[2 * CELLS + cell] = (float)(y - x);
  }
  const AirField air = {
      .flow = flow, .stride = CELLS, .grid = {{SIDE, SIDE, SIDE}, {0}, 10}, .m_per_s = 0.5f};
  const Flow found = air_sample(&air, vector(0.53f, 0.47f, 0.31f));
  assert_near(found.velocity.x, 0.5 * (5.3 + 2 * 4.7), 1e-5);
  assert_near(found.velocity.y, 0.5 * 3 * 3.1, 1e-5);
  assert_near(found.x_gradient.y, 10, 1e-4);
  assert_near(found.y_gradient.z, 15, 1e-4);
  assert_near(found.z_gradient.x, -5, 1e-4);
  assert_near(found.x_gradient.z, 0, 1e-4);
}

static int count_hits(const Tile *tile) {
  int hits = 0;
  for (const Run *run = tile->runs; run < tile->runs + tile->run_count; run++)
    for (int leaf = 0; leaf < run->leaf_count; leaf++)
      hits += __builtin_popcount(leaf_hits(tile, &run->leaves[leaf], -1, 1e9f));
  return hits;
}

// Sizes on both sides of a leaf, and enough boxes at one place to overflow a tile's list.
TEST(the_tree_finds_what_brute_force_finds) {
  const View view = {.focal_px = 500, .far_m = 100, .width_px = 400, .height_px = 300};
  const int counts[] = {1, 32, 33, 1000, 70000};
  TreeScratch scratch = {0};
  KdTree tree = {0};
  static MarchLayer layer;
  static Tile tile;
  uint64_t seed = 2;
  for (int size = 0; size < COUNT_OF(counts); size++) {
    const Filing filing = kd_tree_begin(device, &scratch, &view, counts[size]);
    for (int index = 0; index < counts[size]; index++) {
      const float x = index % 3 ? (float)uniform(&seed, -20, 420) : 4,
                  y = index % 3 ? (float)uniform(&seed, -20, 320) : 2;
      const float radius = (float)exp(uniform(&seed, 0, index % 100 ? 2 : 6));
      file_particles(&filing, &view, index,
                     (Bounds){x - radius, x + radius, y - radius, y + radius, 1, 2, 1},
                     (float)uniform(&seed, 1, 8), true);
    }
    kd_tree_build(device, &scratch, &(Particles){.count = counts[size]}, NULL, &tree, &layer);
    for (int place = 0; place < 40; place++) {
      tile_place(&tile, place * 8, place * 28 % 300, 1);
      walk_trees(&tile, &layer, 1, false);
      int expected = 0;
      for (const Extent *box = filing.extents; box < filing.extents + counts[size]; box++)
        expected += box->columns % 65536 < tile.left + TILE_WIDTH &&
                    box->columns / 65536 >= tile.left &&
                    box->rows % 65536 < tile.top + TILE_HEIGHT && box->rows / 65536 >= tile.top;
      assert_int_equal(count_hits(&tile), expected);
    }
  }
  kd_tree_release(device, &tree);
  tree_scratch_release(device, &scratch);
}

RUN_TESTS(cmocka_unit_test(elementary_functions_match_libm),
          cmocka_unit_test(random_numbers_are_even_and_unrelated),
          cmocka_unit_test(the_air_is_sampled_with_its_gradient),
          cmocka_unit_test(the_tree_finds_what_brute_force_finds))
