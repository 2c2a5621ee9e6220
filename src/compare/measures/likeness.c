#include "compare/measures/likeness.h"

#include "base/memory.h"

#include <stdlib.h>

bool likeness_start(Likeness *likeness, const PixelLoops *loops, const int size_px[2], int count,
                    Error *error) {
  const size_t row = round_up((size_t)size_px[0], LIKENESS_TILE), area = row * size_px[1];
  *likeness = (Likeness){.loops = loops, .size_px = {size_px[0], size_px[1]}};
  LikenessJob *job = &likeness->job;
  *job = (LikenessJob){&loops->viewer, .count = count, .tiles_across = (int)row / LIKENESS_TILE,
                       .row = row};
  likeness->tile_count = job->tiles_across * ((size_px[1] - 1) / LIKENESS_TILE + 1);
  for (int index = 0; index < count; index++) {
    job->tested[index].sums = memory_zeroed((size_t)likeness->tile_count, sizeof(TileSums), error);
    job->tested[index].map = memory_zeroed(area, 1, error);
    job->tested[index].map_sum = memory_zeroed(area, sizeof(float), error);
    likeness->standings[index].worst_map = memory_zeroed(area, 1, error);
  }
  return !error->status;
}

void likeness_release(Likeness *likeness) {
  for (int index = 0; index < likeness->job.count; index++) {
    free(likeness->job.tested[index].sums);
    free(likeness->job.tested[index].map);
    free(likeness->job.tested[index].map_sum);
    free(likeness->standings[index].worst_map);
  }
}

// In the tiles' order, so that the threads cannot change it.
static Score total(const Likeness *likeness, const TileSums *tiles) {
  double squared_error = 0, dissimilarity = 0, flip = 0;
  for (const TileSums *tile = tiles; tile < tiles + likeness->tile_count; tile++)
    squared_error += tile->squared_error, dissimilarity += tile->dissimilarity, flip += tile->flip;
  const double width = likeness->size_px[0], height = likeness->size_px[1],
               windows = fmax(width - SSIM_WINDOW + 1, 0) * fmax(height - SSIM_WINDOW + 1, 0);
  return (Score){squared_error / (3 * width * height),
                 windows ? 1 - dissimilarity / (3 * windows) : NAN, flip / (width * height)};
}

void likeness_add(Likeness *likeness, Pool *pool, int frame, const Image *reference,
                  const Image *const *tested) {
  LikenessJob *job = &likeness->job;
  job->reference = reference;
  for (int index = 0; index < job->count; index++) job->tested[index].image = tested[index];
  pool_loop(pool, likeness->tile_count, 2, likeness->loops->likeness, job);
  for (int index = 0; index < job->count; index++) {
    Standing *standing = &likeness->standings[index];
    const Score score = standing->latest = total(likeness, job->tested[index].sums);
    if (likeness->frame_count && score.flip <= standing->worst_flip) continue;
    uint8_t *spare = standing->worst_map;
    standing->worst_map = job->tested[index].map;
    job->tested[index].map = spare;
    standing->worst_flip = score.flip;
    standing->worst_frame = frame;
  }
  likeness->frame_count++;
}

float likeness_flip_at(const Likeness *likeness, int index, bool worst, int x, int y) {
  const size_t at = y * likeness->job.row + x;
  return worst ? (float)likeness->standings[index].worst_map[at] / 255
               : likeness->job.tested[index].map_sum[at] / (float)likeness->frame_count;
}
