#include "render/blackbody.h"
#include "render/shader.h"
#include "support/unit.h"

// The Planckian locus, summed in 1 nm steps: kelvin, x, y, cd/m^2, and G/R and B/R in Rec. 709.
static const double LOCUS[][6] = {{800, 0.68133, 0.31793, 0.00809, -0.0372, -0.0152},
                                  {1000, 0.65275, 0.34446, 2.687, 0.0086, -0.0196},
                                  {1200, 0.62504, 0.36745, 139.3, 0.0575, -0.0221},
                                  {1500, 0.58572, 0.39312, 7740, 0.1330, -0.0197},
                                  {1800, 0.54925, 0.40822, 1.175e5, 0.2080, -0.0069},
                                  {2000, 0.52668, 0.41330, 4.638e5, 0.2567, 0.0081},
                                  {2500, 0.47699, 0.41368, 5.624e6, 0.3721, 0.0675},
                                  {2856, 0.44754, 0.40743, 1.975e7, 0.4478, 0.1265},
                                  {6500, 0.31353, 0.32363, 3.073e9, 0.9428, 0.9923}};

TEST(blackbodies_lie_on_the_planckian_locus) {
  for (int row = 0; row < COUNT_OF(LOCUS); row++) {
    double xyz[3];
    blackbody_xyz(LOCUS[row][0], xyz);
    assert_near(xyz[0] / (xyz[0] + xyz[1] + xyz[2]), LOCUS[row][1], 5e-5);
    assert_near(xyz[1] / (xyz[0] + xyz[1] + xyz[2]), LOCUS[row][2], 5e-5);
    assert_near(xyz[1] / LOCUS[row][3], 1, 1e-3);
  }
}

TEST(the_flame_table_follows_the_locus_and_the_gamut_rule) {
  const Shade shade = {.model = MODEL_FLAME,
                       .brightness_per_m = 1,
                       .reference_k = 2000,
                       .tint = {1, 1, 1},
                       .fuel = FUEL_WOOD,
                       .contrast = 1,
                       .sheet_density = 1};
  static Shader shader;
  shader_prepare(&shade, QUALITY_GOOD, &shader);
  for (int row = 0; row < COUNT_OF(LOCUS); row++) {
    const Vector glow = blackbody_glow(&shader, (float)(1 / LOCUS[row][0]));
    const double white = -fmin(fmin(LOCUS[row][4], LOCUS[row][5]), 0);
    assert_near(glow.y / glow.x, (LOCUS[row][4] + white) / (1 + white), 1e-3);
    assert_near(glow.z / glow.x, (LOCUS[row][5] + white) / (1 + white), 1e-3);
    assert_near((0.2126 * glow.x + 0.7152 * glow.y + 0.0722 * glow.z) / (LOCUS[row][3] / 4.638e5),
                1, 4e-3);
  }
}

TEST(the_tone_curve_rises_from_black_through_yellow_to_white) {
  Vector before = filmic(vector(0, 0, 0));
  assert_true(before.x == 0 && before.y == 0 && before.z == 0);
  for (int step = -40; step <= 40; step++) {
    const float gain = exp2f((float)step / 4);
    const Vector shown = filmic(vector(gain, 0.2f * gain, 0));
    assert_true(shown.x >= before.x - 1e-7f && shown.y >= before.y - 1e-7f && shown.z >= before.z &&
                shown.x <= 1);
    assert_true(shown.x >= shown.y && shown.y >= shown.z);
    before = shown;
  }
  assert_between(before.z, 0.99, 1);
}

RUN_TESTS(cmocka_unit_test(blackbodies_lie_on_the_planckian_locus),
          cmocka_unit_test(the_flame_table_follows_the_locus_and_the_gamut_rule),
          cmocka_unit_test(the_tone_curve_rises_from_black_through_yellow_to_white))
