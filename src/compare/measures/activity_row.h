// One pass over a row for everything that needs no reference.
#pragma once
#include "compare/measures/pixel_lanes.h"

// Flame is bright, and no bluer than it is red. That leaves out a dark scene and a sky.
KERNEL Mask is_flame(Whole pixels) {
  return (code_of(pixels, 0) >= 96) & (code_of(pixels, 0) >= code_of(pixels, 2));
}

KERNEL Whole brighter(Whole a, Whole b) {
  Whole result = whole(0);
  for (int channel = 0; channel < 3; channel++) {
    const Whole first = a & 255 << (8 * channel), second = b & 255 << (8 * channel);
    result |= choose_whole(first > second, first, second);
  }
  return result;
}

KERNEL void activity_row(const ActivityJob *job, int row) {
  const int width = job->image->width_px;
  const int32_t *from = pixel_row(job->image, row);
  int32_t *previous = job->previous + row * job->row, *brightest = job->brightest + row * job->row,
          tail[LANES] = {0};
  memcpy(tail, from + width / LANES * LANES, (size_t)(width % LANES) * sizeof *tail);
  float *light_sum = job->light_sum + 3 * job->row * row;
  Real luminance = real(0), change = real(0), flame = real(0);
  for (int x = 0; x < width; x += LANES) {
    const Whole pixels = load_whole(x + LANES <= width ? from + x : tail) & 0xffffff,
                before = load_whole(previous + x);
    if (!any_lane((pixels | before) != 0)) continue;
    for (int channel = 0; channel < 3; channel++)
      change += absolute(to_real(code_of(pixels, channel) - code_of(before, channel)));
    store_whole(previous + x, pixels);
    if (job->exposing) store_whole(brightest + x, brighter(pixels, load_whole(brightest + x)));
    flame += only(is_flame(pixels), real(1));
    const Vector light = light_of(job->viewer, pixels);
    luminance += luminance_of(light);
    float *red = light_sum + x, *green = red + job->row, *blue = green + job->row;
    store(red, load(red) + light.x);
    store(green, load(green) + light.y);
    store(blue, load(blue) + light.z);
  }
  job->sums[row] = (RowSums){lane_sum(luminance), lane_sum(change), (int)lane_sum(flame)};
}
