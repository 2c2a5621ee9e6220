// Squared error, SSIM and FLIP for one tile, which stays in the cache from start to finish.
// A tile that equals the reference's, as most of a dark picture's do, costs only that test.
#pragma once
#include "compare/measures/pixel_lanes.h"
#include "elementary.h"

enum {
  SIDE = LIKENESS_TILE,
  SPAN = SIDE + 2 * FILTER_REACH,
  PADDED_SPAN = (SPAN + WIDEST_LANES - 1) / WIDEST_LANES * WIDEST_LANES,
  SHARP_REACH = 5, // the two narrow filters are nothing beyond this
  SSIM_REACH = SSIM_WINDOW / 2
};

typedef struct {
  int left, top, width, height; // the last two stop at the picture's edge
} Place;

// A tile and its surround. Past the picture's edge, the edge repeats.
typedef struct {
  _Alignas(64) int32_t pixels[SPAN][PADDED_SPAN];
} Patch;

enum { LIGHTNESS, HUNT_A, HUNT_B, EDGE_STRENGTH, POINT_STRENGTH, PERCEPT_PLANES };

typedef struct {
  _Alignas(64) float planes[PERCEPT_PLANES][SIDE][SIDE];
} Percept;

KERNEL int within(int value, int count) {
  return value < 0 ? 0 : value < count ? value : count - 1;
}

static bool patches_match(const Image *a, const Image *b, Place place) {
  const int first = within(place.left - FILTER_REACH, a->width_px),
            last = within(place.left + SIDE + FILTER_REACH - 1, a->width_px);
  for (int y = -FILTER_REACH; y < place.height + FILTER_REACH; y++) {
    const int row = within(place.top + y, a->height_px);
    if (memcmp(pixel_row(a, row) + first, pixel_row(b, row) + first,
               4 * (size_t)(last - first + 1)) != 0)
      return false;
  }
  return true;
}

static void cut_patch(const Image *image, Place place, Patch *patch) {
  const int left = place.left - FILTER_REACH;
  for (int y = 0; y < place.height + 2 * FILTER_REACH; y++) {
    const int32_t *from = pixel_row(image, within(place.top + y - FILTER_REACH, image->height_px));
    if (left >= 0 && left + PADDED_SPAN <= image->width_px)
      memcpy(patch->pixels[y], from + left, sizeof patch->pixels[y]);
    else
      for (int x = 0; x < PADDED_SPAN; x++)
        patch->pixels[y][x] = from[within(left + x, image->width_px)];
  }
}

// Filters a tile's row of values, whose neighbours lie `stride` away. Several vectors at once share
// each weight and hide each other's latency. `sign` is -1 for a filter that is odd.
KERNEL void convolve(const float *from, int stride, const Filter *filter, int reach, float sign,
                     float to[SIDE]) {
  enum { GROUP = SIDE / LANES < 8 ? SIDE / LANES : 8 };
  for (int x = 0; x < SIDE; x += GROUP * LANES) {
    Real sums[GROUP];
    UNROLL
    for (int part = 0; part < GROUP; part++)
      sums[part] = filter->weights[0] * load(from + x + part * LANES);
    for (int tap = 1; tap <= reach; tap++) {
      const float *ahead = from + x + tap * stride, *behind = from + x - tap * stride;
      UNROLL
      for (int part = 0; part < GROUP; part++)
        sums[part] += filter->weights[tap] *
                      (load(ahead + part * LANES) + sign * load(behind + part * LANES));
    }
    UNROLL
    for (int part = 0; part < GROUP; part++) store(to + x + part * LANES, sums[part]);
  }
}

// CIE XYZ, with white at 1, 1, 1.
KERNEL Vector relative_xyz(Vector light) {
  return vector(weigh(light, 0.4338954f, 0.3762424f, 0.1898622f), luminance_of(light),
                weigh(light, 0.0177524f, 0.1094656f, 0.872782f));
}

// A guess from the exponent's bits, then two steps of Halley's method.
KERNEL Real cube_root(Real x) {
  Real root = from_bits((Bits)(to_whole(to_real((Whole)to_bits(x)) * (1 / 3.0f)) + 709921077));
  for (int step = 0; step < 2; step++) {
    const Real cube = root * root * root;
    root *= (cube + 2.0f * x) / (2.0f * cube + x);
  }
  return root;
}

KERNEL Real lab_curve(Real x) {
  const float knee = 6 / 29.0f;
  const Real dim = x * (1 / (3 * knee * knee)) + 4 / 29.0f;
  const Mask bright = x > knee * knee * knee;
  return any_lane(bright) ? choose(bright, cube_root(maximum_of(x, 1e-3f)), dim) : dim;
}

// L*a*b*, with the Hunt effect: colours look weaker when dim.
KERNEL Vector hunt_lab(Vector light) {
  const Vector xyz = relative_xyz(light);
  const Real x = lab_curve(xyz.x), y = lab_curve(xyz.y), z = lab_curve(xyz.z);
  const Real lightness = 116.0f * y - 16.0f;
  return vector(lightness, 5.0f * lightness * (x - y), 2.0f * lightness * (y - z));
}

KERNEL Real colour_distance(Vector a, Vector b) {
  const Vector step = subtract(a, b);
  const Real distance = absolute(step.x) + square_root(step.y * step.y + step.z * step.z);
  return only(distance > 0.0f, power(maximum_of(distance, 1e-20f), 0.7f));
}

enum { ACHROMATIC, RED_GREEN, BLUE_YELLOW, SMOOTH = BLUE_YELLOW + 2, EDGE, POINT, FILTER_COUNT };
enum { FEATURE_REACH = FILTER_REACH - 1 };

KERNEL bool is_black(const int32_t *pixels) {
  Whole any = whole(0);
  for (int x = 0; x < PADDED_SPAN; x += LANES) any |= load_whole(pixels + x);
  return !any_lane((any & 0xffffff) != 0);
}

static void filter_across(const Viewer *viewer, const Patch *patch, int rows,
                          float to[FILTER_COUNT][SPAN][SIDE]) {
  _Alignas(64) float opponent[SPAN][3][PADDED_SPAN];
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < PADDED_SPAN; x += LANES) {
      const Whole pixels = load_whole(patch->pixels[y] + x) & 0xffffff;
      const Vector xyz = any_lane(pixels != 0) ? relative_xyz(light_of(viewer, pixels))
                                               : vector(real(0), real(0), real(0));
      store(opponent[y][0] + x, xyz.y);
      store(opponent[y][1] + x, xyz.x - xyz.y);
      store(opponent[y][2] + x, xyz.y - xyz.z);
    }
  for (int y = 0; y < rows; y++) {
    if (is_black(patch->pixels[y])) {
      for (int filter = 0; filter < FILTER_COUNT; filter++)
        memset(to[filter][y], 0, sizeof to[0][0]);
      continue;
    }
    const float *grey = opponent[y][0] + FILTER_REACH, *red = opponent[y][1] + FILTER_REACH,
                *yellow = opponent[y][2] + FILTER_REACH;
    convolve(grey, 1, &viewer->achromatic, SHARP_REACH, 1, to[ACHROMATIC][y]);
    convolve(red, 1, &viewer->red_green, SHARP_REACH, 1, to[RED_GREEN][y]);
    for (int part = 0; part < 2; part++)
      convolve(yellow, 1, &viewer->blue_yellow[part], FILTER_REACH, 1, to[BLUE_YELLOW + part][y]);
    convolve(grey, 1, &viewer->smooth, FEATURE_REACH, 1, to[SMOOTH][y]);
    convolve(grey, 1, &viewer->edge, FEATURE_REACH, -1, to[EDGE][y]);
    convolve(grey, 1, &viewer->point, FEATURE_REACH, 1, to[POINT][y]);
  }
}

// The strength of a feature, from its detector along each axis.
KERNEL void detect(const Viewer *viewer, const float *detected, const float *smoothed,
                   const Filter *detector, float sign, float to[SIDE]) {
  _Alignas(64) float across[SIDE], down[SIDE];
  convolve(detected, SIDE, &viewer->smooth, FEATURE_REACH, 1, across);
  convolve(smoothed, SIDE, detector, FEATURE_REACH, sign, down);
  for (int x = 0; x < SIDE; x += LANES)
    store(to + x,
          square_root(load(across + x) * load(across + x) + load(down + x) * load(down + x)));
}

static void perceive(const Viewer *viewer, const Patch *patch, Place place, Percept *percept) {
  _Alignas(64) float across[FILTER_COUNT][SPAN][SIDE], seen[SMOOTH][SIDE];
  filter_across(viewer, patch, place.height + 2 * FILTER_REACH, across);
#define ROW_OF(filter) ((const float *)across[filter] + (y + FILTER_REACH) * SIDE)
  for (int y = 0; y < place.height; y++) {
    detect(viewer, ROW_OF(EDGE), ROW_OF(SMOOTH), &viewer->edge, -1,
           percept->planes[EDGE_STRENGTH][y]);
    detect(viewer, ROW_OF(POINT), ROW_OF(SMOOTH), &viewer->point, 1,
           percept->planes[POINT_STRENGTH][y]);
  }
  for (int y = 0; y < place.height; y++) {
    convolve(ROW_OF(ACHROMATIC), SIDE, &viewer->achromatic, SHARP_REACH, 1, seen[ACHROMATIC]);
    convolve(ROW_OF(RED_GREEN), SIDE, &viewer->red_green, SHARP_REACH, 1, seen[RED_GREEN]);
    for (int part = 0; part < 2; part++)
      convolve(ROW_OF(BLUE_YELLOW + part), SIDE, &viewer->blue_yellow[part], FILTER_REACH, 1,
               seen[BLUE_YELLOW + part]);
    for (int x = 0; x < place.width; x += LANES) {
      const Real grey = load(seen[ACHROMATIC] + x);
      const Vector xyz =
          vector(grey + load(seen[RED_GREEN] + x), grey,
                 grey - load(seen[BLUE_YELLOW] + x) - load(seen[BLUE_YELLOW + 1] + x));
      const Vector lab =
          hunt_lab(vector(clamp(weigh(xyz, 3.080342f, -1.537399f, -0.542943f), 0, 1),
                          clamp(weigh(xyz, -0.9211784f, 1.87593f, 0.0452484f), 0, 1),
                          clamp(weigh(xyz, 0.0528813f, -0.2040112f, 1.1511299f), 0, 1)));
      store(percept->planes[LIGHTNESS][y] + x, lab.x);
      store(percept->planes[HUNT_A][y] + x, lab.y);
      store(percept->planes[HUNT_B][y] + x, lab.z);
    }
  }
}

KERNEL Real percept_at(const Percept *percept, int plane, int x, int y) {
  return load(percept->planes[plane][y] + x);
}

KERNEL Vector lab_at(const Percept *percept, int x, int y) {
  return vector(percept_at(percept, LIGHTNESS, x, y), percept_at(percept, HUNT_A, x, y),
                percept_at(percept, HUNT_B, x, y));
}

// `map` and `map_sum` point at the tile's corner.
static float sum_flip(const Percept *a, const Percept *b, Place place, size_t row, uint8_t *map,
                      float *map_sum) {
  // Green against blue is the greatest distance. The first 0.4 of that takes 0.95 of the range.
  const Real greatest = colour_distance(hunt_lab(vector(real(0), real(1), real(0))),
                                        hunt_lab(vector(real(0), real(0), real(1))));
  Real sum = real(0);
  for (int y = 0; y < place.height; y++)
    for (int x = 0; x < place.width; x += LANES) {
      const Real share = colour_distance(lab_at(a, x, y), lab_at(b, x, y)) / greatest;
      const Real colour = minimum(share * (0.95f / 0.4f), 0.95f + (share - 0.4f) * (0.05f / 0.6f));
      Real feature = real(0);
      for (int plane = EDGE_STRENGTH; plane <= POINT_STRENGTH; plane++)
        feature =
            maximum(feature, absolute(percept_at(a, plane, x, y) - percept_at(b, plane, x, y)));
      const Real exponent = 1.0f - square_root(feature * 0.70710678f);
      const Real flip = only((colour > 0.0f) & (x + lane_index() < place.width),
                             power_of_two(log_two(maximum_of(colour, 1e-20f)) * exponent));
      sum += flip;
      store(map_sum + y * row + x, load(map_sum + y * row + x) + flip);
      const Whole codes = to_whole(minimum_of(flip, 1) * 255.0f + 0.5f);
      for (int lane = 0; lane < LANES; lane++) map[y * row + x + lane] = (uint8_t)LANE(codes, lane);
    }
  return lane_sum(sum);
}

KERNEL Real window_sum(const float *centre, int stride) {
  Real sum = load(centre);
  UNROLL
  for (int tap = 1; tap <= SSIM_REACH; tap++)
    sum += load(centre + tap * stride) + load(centre - tap * stride);
  return sum;
}

enum { TOTAL, GAP, TOTAL_SQUARED, GAP_SQUARED, MOMENT_COUNT };

// Returns the row's squared error.
static float moments_across(const int32_t *a, const int32_t *b, int channel, int width,
                            float to[MOMENT_COUNT][SIDE]) {
  _Alignas(64) float moments[MOMENT_COUNT][PADDED_SPAN];
  for (int x = 0; x < PADDED_SPAN; x += LANES) {
    const Whole first = code_of(load_whole(a + x), channel),
                second = code_of(load_whole(b + x), channel);
    const Real total = to_real(first + second), gap = to_real(first - second);
    store(moments[TOTAL] + x, total);
    store(moments[GAP] + x, gap);
    store(moments[TOTAL_SQUARED] + x, total * total);
    store(moments[GAP_SQUARED] + x, gap * gap);
  }
  Real squared_error = real(0);
  for (int x = 0; x < width; x += LANES) {
    UNROLL
    for (int moment = 0; moment < MOMENT_COUNT; moment++)
      store(to[moment] + x, window_sum(moments[moment] + FILTER_REACH + x, 1));
    squared_error += only(x + lane_index() < width, load(moments[GAP_SQUARED] + FILTER_REACH + x));
  }
  return lane_sum(squared_error);
}

// Wang et al.'s formula, written in the pictures' sum and difference so that equal windows give
// exactly 1. Windows that cross the picture's edge do not count.
static void sum_structure(const Patch *a, const Patch *b, int channel, Place place,
                          const Image *image, TileSums *sums) {
  _Alignas(64) float across[SIDE + 2 * SSIM_REACH][MOMENT_COUNT][SIDE];
  for (int y = -SSIM_REACH; y < place.height + SSIM_REACH; y++) {
    const float squared_error =
        moments_across(a->pixels[y + FILTER_REACH], b->pixels[y + FILTER_REACH], channel,
                       place.width, across[y + SSIM_REACH]);
    if (y >= 0 && y < place.height) sums->squared_error += squared_error;
  }
  const float n = SSIM_WINDOW * SSIM_WINDOW, c1 = 2 * 2.55f * 2.55f * n * n,
              c2 = 2 * 7.65f * 7.65f * n * (n - 1);
  Real sum = real(0);
  for (int y = 0; y < place.height; y++) {
    if (place.top + y < SSIM_REACH || place.top + y >= image->height_px - SSIM_REACH) continue;
    for (int x = 0; x < place.width; x += LANES) {
      const float *at = (const float *)across + (y + SSIM_REACH) * MOMENT_COUNT * SIDE + x;
      Real window[MOMENT_COUNT];
      UNROLL
      for (int moment = 0; moment < MOMENT_COUNT; moment++)
        window[moment] = window_sum(at + moment * SIDE, MOMENT_COUNT * SIDE);
      const Real total = window[TOTAL] * window[TOTAL], gap = window[GAP] * window[GAP],
                 total_spread = n * window[TOTAL_SQUARED] - total + c2,
                 gap_spread = n * window[GAP_SQUARED] - gap;
      const Whole column = place.left + x + lane_index();
      sum += only((column >= SSIM_REACH) & (column < image->width_px - SSIM_REACH),
                  1.0f - (total + c1 - gap) * (total_spread - gap_spread) /
                             ((total + c1 + gap) * (total_spread + gap_spread)));
    }
  }
  sums->dissimilarity += lane_sum(sum);
}

static void likeness_tile(const LikenessJob *job, int tile) {
  const Image *reference = job->reference;
  Place place = {tile % job->tiles_across * SIDE, tile / job->tiles_across * SIDE, 0, 0};
  place.width = within(reference->width_px - place.left, SIDE + 1);
  place.height = within(reference->height_px - place.top, SIDE + 1);
  const size_t corner = place.top * job->row + place.left;
  Patch patches[2];
  Percept percepts[2];
  bool reference_seen = false;
  for (int index = 0; index < job->count; index++) {
    TileSums *sums = &job->tested[index].sums[tile];
    uint8_t *map = job->tested[index].map + corner;
    *sums = (TileSums){0};
    if (patches_match(reference, job->tested[index].image, place)) {
      for (int y = 0; y < place.height; y++) memset(map + y * job->row, 0, SIDE);
      continue;
    }
    for (int side = reference_seen; side < 2; side++) {
      cut_patch(side ? job->tested[index].image : reference, place, &patches[side]);
      perceive(job->viewer, &patches[side], place, &percepts[side]);
    }
    reference_seen = true;
    sums->flip = sum_flip(&percepts[0], &percepts[1], place, job->row, map,
                          job->tested[index].map_sum + corner);
    for (int channel = 0; channel < 3; channel++)
      sum_structure(&patches[0], &patches[1], channel, place, reference, sums);
  }
}
