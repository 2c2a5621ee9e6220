#include "compare/measures/activity.h"

#include "base/memory.h"
#include "lanes.h"

#include <stdlib.h>

bool activity_start(Activity *activity, const PixelLoops *loops, const int size_px[2],
                    Error *error) {
  const size_t row = round_up((size_t)size_px[0], WIDEST_LANES), area = row * size_px[1];
  *activity = (Activity){.loops = loops,
                         .job = {.viewer = &loops->viewer,
                                 .row = row,
                                 .previous = memory_zeroed(area, sizeof(int32_t), error),
                                 .brightest = memory_zeroed(area, sizeof(int32_t), error),
                                 .light_sum = memory_zeroed(3 * area, sizeof(float), error),
                                 .sums = memory_zeroed(size_px[1], sizeof(RowSums), error)}};
  return !error->status;
}

void activity_release(Activity *activity) {
  free(activity->job.previous);
  free(activity->job.brightest);
  free(activity->job.light_sum);
  free(activity->job.sums);
}

// The top of the highest run of rows that all have flame. Embers are too thin and too short.
static double find_tip(const RowSums *rows, int height_px) {
  const int least_px = (int)fmax(round(height_px / 100.0), 1);
  for (int row = 0, run = 0; row < height_px; row++) {
    run = rows[row].flame_px >= least_px ? run + 1 : 0;
    if (run == 2 * least_px) return height_px - (row + 1 - run);
  }
  return NAN;
}

void activity_add(Activity *activity, Pool *pool, const Image *image, bool exposing) {
  ActivityJob *job = &activity->job;
  job->image = image;
  job->exposing = exposing;
  pool_loop(pool, image->height_px, 32, activity->loops->activity, job);
  double luminance = 0, change = 0;
  for (int row = 0; row < image->height_px; row++)
    luminance += job->sums[row].luminance, change += job->sums[row].change;
  const double area = (double)image->width_px * image->height_px;
  activity->luminance = luminance / area;
  activity->change = activity->frame_count++ ? change / (3 * 255 * area) : NAN;
  activity->tip_px = find_tip(job->sums, image->height_px);
}

void activity_brightest(const Activity *activity, Image *image) {
  for (int y = 0; y < image->height_px; y++) {
    uint32_t *to = (uint32_t *)(image->pixels + y * image->row_bytes);
    for (int x = 0; x < image->width_px; x++)
      to[x] = (uint32_t)activity->job.brightest[y * activity->job.row + x] | 0xff000000;
  }
}

static unsigned char nearest_code(const float linear[256], float light) {
  int code = 0;
  for (int stride = 128; stride; stride /= 2)
    if (2 * light >= linear[code + stride] + linear[code + stride - 1]) code += stride;
  return (unsigned char)code;
}

void activity_mean(const Activity *activity, Image *image) {
  const ActivityJob *job = &activity->job;
  for (int y = 0; y < image->height_px; y++)
    for (int x = 0; x < image->width_px; x++) {
      unsigned char *to = image->pixels + y * image->row_bytes + 4 * (size_t)x;
      for (int channel = 0; channel < 3; channel++) {
        const float sum = job->light_sum[(3 * y + channel) * job->row + x];
        to[channel] =
            sum ? nearest_code(job->viewer->linear, sum / (float)activity->frame_count) : 0;
      }
      to[3] = 255;
    }
}
