// The raymarch of one tile: slab after slab, front to back, until nothing is left or it is opaque.
#pragma once
#include "coarse.h"
#include "fill.h"

typedef struct {
  View view;
  const MarchLayer *layers;
  int layer_count;
  int field_rows, rows_per_packet;
  float grid_m;       // if not 0, bins end on multiples of this, so that neighbouring tiles agree
  float tolerance;    // rms error allowed in sRGB; 0 takes every slab as it comes
  float opaque;       // the transmittance at which a ray is done
  bool brute_force;   // every tile tests every particle
  bool deep;          // also find the depth of what is seen
  bool whole_alpha;   // march even the tiles that hold only dark layers
  float offset_px[2]; // of the rays from their pixels' centres
  int earlier_rays;   // through each pixel, whose mean is in the image
  int spacing_px;     // between rays, each of which has a place in the image
  Planes coarse;      // marched already at twice that spacing, if it has values
  float coarse_tolerance; // rms error in sRGB allowed in reading from it
  Planes image, barrier;  // the second has no values if nothing stands in the way
} March;

enum { MAX_PACKET_ROWS = 4 * FIELD_BINS + SLAB_PAIRS * PAIR_ROWS + 1 };

KERNEL bool march_is_deep(const March *job) { return job->deep || job->barrier.values; }

KERNEL void packet_corner(const Tile *tile, int mine, int *column, int *row) {
  *column = tile->left + team_packet(mine) % (TILE_WIDTH / PACKET_WIDTH) * PACKET_WIDTH;
  *row = tile->top + team_packet(mine) / (TILE_WIDTH / PACKET_WIDTH) * PACKET_HEIGHT;
}

KERNEL void start_packets(const March *job, const Tile *tile, Real *rows, Packets *packets,
                          Mix *mixes) {
  const float per_px = 1 / job->view.focal_px, per_ray = per_px * (float)job->spacing_px;
  packets->half_x = 0.5f * (PACKET_WIDTH - 1) * per_ray;
  packets->half_y = 0.5f * (PACKET_HEIGHT - 1) * per_ray;
  packets->rows_per_packet = job->rows_per_packet;
  packets->rows = rows + team_packet(0) * job->rows_per_packet;
  for (int row = 0; row < MY_PACKETS * job->rows_per_packet; row++) packets->rows[row] = real(0);
  for (int mine = 0; mine < MY_PACKETS; mine++) {
    int column, row;
    packet_corner(tile, mine, &column, &row);
    const float left = (float)(column * job->spacing_px) + 0.5f + job->offset_px[0] -
                       0.5f * (float)job->view.width_px;
    const float top = (float)(row * job->spacing_px) + 0.5f + job->offset_px[1] -
                      0.5f * (float)job->view.height_px;
    packets->x[mine] = left * per_px + to_real(lane_index() % (int)PACKET_WIDTH) * per_ray;
    packets->y[mine] = top * per_px + to_real(lane_index() / (int)PACKET_WIDTH) * per_ray;
    packets->centre_x[mine] = left * per_px + packets->half_x;
    packets->centre_y[mine] = top * per_px + packets->half_y;
    packets->first_bin[mine] = FIELD_BINS;
    packets->last_bin[mine] = -1;
    const Mix empty = {(Pair *)(packets->rows + mine * job->rows_per_packet + job->field_rows),
                       SLAB_PAIRS, 0};
    mixes[mine] = empty;
  }
}

// Lays the slab on `before`, giving `after`. Returns its error as a share of what is allowed,
// which falls with the square of the step.
KERNEL float lay_slab(const March *job, const MarchLayer *layer, const Slab *slab, Packets *packets,
                      Mix *mixes, const Barrier *barriers, const Ray *before, Ray *after) {
  Real squared_error = real(0), allowance = real(0);
  for (int mine = 0; mine < MY_PACKETS; mine++) {
    Ray ray = before[mine];
    Doubt doubt = {glow_none().light, real(0)};
    shade_layer(layer, slab, packets, mine, &mixes[mine], &ray, job->tolerance > 0 ? &doubt : NULL,
                march_is_deep(job) ? &barriers[mine] : NULL);
    after[mine] = ray;
    if (job->tolerance == 0) continue;
    squared_error += visible_error(doubt.discrepancy.x, ray.light.x) +
                     visible_error(doubt.discrepancy.y, ray.light.y) +
                     visible_error(doubt.discrepancy.z, ray.light.z) +
                     1e-6f * doubt.thickness * doubt.thickness;
    // Slabs share a ray's allowance as they share its opacity.
    allowance += (before[mine].clear - ray.clear) / (1.01f - ray.clear) + 0.01f;
  }
  if (job->tolerance == 0) return 0;
  // The coarse answer is off by four times as much as the fine one, and there are three colours.
  return sqrtf(team_sum(squared_error) / (27 * team_sum(allowance))) / job->tolerance;
}

// Finds the next slab at or beyond `depth_m`: past any gap, with a step that every particle in it
// allows. Returns false if nothing is left.
KERNEL bool next_slab(const March *job, const Tile *tile, float depth_m, float last_step_m,
                      Slab *slab) {
  const float behind_m = depth_m - last_step_m; // the flame sheet ends one bin after its spheres
  const float gap_m = least_reach(tile, behind_m, 0);
  float start_m = (behind_m + gap_m) * 0.9999995f; // rounding must not carry it past anything
  if (gap_m >= FAR_AWAY || fmaxf(start_m, depth_m) >= job->view.far_m) return false;
  if (job->grid_m > 0) start_m = floorf(start_m / job->grid_m) * job->grid_m;
  slab->start_m = start_m > depth_m ? start_m : depth_m;
  slab->step_m = least_reach(tile, slab->start_m - last_step_m, SLAB_BINS) / SLAB_BINS;
  return true;
}

KERNEL Real packet_load(const Planes *image, int plane, const Tile *tile, int mine) {
  int column, row;
  packet_corner(tile, mine, &column, &row);
  return gather(plane_at(image, plane, column, row),
                lane_index() / (int)PACKET_WIDTH * image->row + lane_index() % (int)PACKET_WIDTH);
}

KERNEL void load_barriers(const March *job, const Tile *tile, Barrier *barriers) {
  for (int mine = 0; mine < MY_PACKETS; mine++) {
    Barrier barrier = {real(FAR_AWAY), real(0), real(FAR_AWAY)};
    if (job->barrier.values) {
      barrier.near_m = packet_load(&job->barrier, PLANE_NEAR, tile, mine);
      barrier.near_share = packet_load(&job->barrier, PLANE_NEAR_SHARE, tile, mine);
      barrier.far_m = packet_load(&job->barrier, PLANE_FAR, tile, mine);
    }
    barriers[mine] = barrier;
  }
}

// Where alpha is not asked for, dark layers matter only in front of something that shines.
KERNEL void find_last_light(const March *job, const Tile *tile, float *last_m) {
  for (int mine = 0; mine < MY_PACKETS; mine++) last_m[mine] = job->whole_alpha ? FAR_AWAY : 0;
  for (const Run *run = tile->runs; run < tile->runs + tile->run_count && !job->whole_alpha; run++)
    for (const Leaf *leaf = run->leaves;
         leaf < run->leaves + run->leaf_count && !job->layers[run->layer].dark; leaf++)
      FOR_EACH_BIT (slot, leaf_hits(tile, leaf, -FAR_AWAY, FAR_AWAY))
        FOR_EACH_BIT (
            mine, job->spacing_px > 1
                      ? ~0ull >> (64 - MY_PACKETS)
                      : packets_under(tile->left, tile->top, leaf->columns[slot], leaf->rows[slot]))
          last_m[mine] = fmaxf(last_m[mine], leaf->far_m[slot]);
}

// Returns false if nothing from `depth_m` on can show in any packet.
KERNEL bool open_packets(const March *job, const Ray *rays, const Barrier *barriers,
                         const float *last_m, float depth_m, Packets *packets) {
  bool any = false;
  for (int mine = 0; mine < MY_PACKETS; mine++)
    any |= packets->open[mine] =
        depth_m <= last_m[mine] &&
        any_lane((rays[mine].clear > job->opaque) & (barriers[mine].far_m > depth_m));
  return team_vote(whole(any) != 0);
}

KERNEL void march_rays(const March *job, TeamMemory *team, Real *rows, Ray *rays) {
  Packets packets;
  Mix mixes[MY_PACKETS];
  Ray trial[MY_PACKETS];
  Barrier barriers[MY_PACKETS];
  float last_m[MY_PACKETS];
  Net net;
  load_barriers(job, &team->tile, barriers);
  find_last_light(job, &team->tile, last_m);
  start_packets(job, &team->tile, rows, &packets, mixes);
  if (HAS_NET) net_start(&net, &packets, job->view.focal_px, job->spacing_px);
  float depth_m = job->view.near_m, last_step_m = 0, longest_m = FAR_AWAY;
  for (Slab slab;
       next_slab(job, &team->tile, depth_m, last_step_m, &slab) &&
       open_packets(job, rays, barriers, last_m, slab.start_m - last_step_m, &packets);) {
    // No shorter than floats can tell apart, which also makes sure that the march ends.
    const float shortest_m = fmaxf(slab.step_m / 512, slab.start_m * 2e-7f);
    slab.step_m = fmaxf(fminf(slab.step_m, longest_m), shortest_m);
    if (job->grid_m > 0 && slab.step_m > job->grid_m)
      slab.step_m = floorf(slab.step_m / job->grid_m + 0.01f) * job->grid_m;
    slab.end_m = fminf(slab.start_m + SLAB_BINS * slab.step_m, job->view.far_m);
    if (slab.end_m == job->view.far_m) slab.step_m = (slab.end_m - slab.start_m) / SLAB_BINS;
    slab.steps_per_m = 1 / slab.step_m;
    slab.from_m = slab.start_m - fminf(slab.step_m, last_step_m);
    slab.parallel = job->view.parallel;
    const MarchLayer *last =
        fill_slab(job->layers, job->view.focal_px, team, &slab, &packets, &net, mixes);
    const float error =
        lay_slab(job, last ? last : job->layers, &slab, &packets, mixes, barriers, rays, trial);
    longest_m = slab.step_m * fmaxf(0.8f / sqrtf(error + 1e-12f), 0.15f);
    if (error > 1 && slab.step_m > 1.5f * shortest_m) continue;

    for (int mine = 0; mine < MY_PACKETS; mine++) rays[mine] = trial[mine];
    last_step_m = job->grid_m > 0 ? fminf(slab.step_m, job->grid_m) : slab.step_m;
    depth_m = slab.end_m;
  }
}

// Returns false if the coarser picture is too rough here, or has a hole, or if a barrier cuts in.
KERNEL bool read_rays(const March *job, const Tile *tile, Ray *rays) {
  if (!job->coarse.values || *plane_at(&job->coarse, 3, tile->left / 2, tile->top / 2) == UNMARCHED)
    return false;
  Real squared_error = real(0), allowance = real(0), hidden_m = real(FAR_AWAY);
  for (int mine = 0; mine < MY_PACKETS && job->barrier.values; mine++)
    hidden_m = minimum(hidden_m, packet_load(&job->barrier, PLANE_NEAR, tile, mine));
  if (job->barrier.values && least_reach(tile, team_minimum(hidden_m), 0) < FAR_AWAY) return false;
  for (int mine = 0; mine < MY_PACKETS; mine++) {
    int column, row;
    packet_corner(tile, mine, &column, &row);
    const Taps across = taps_around(column + lane_index() % (int)PACKET_WIDTH),
               down = taps_around(row + lane_index() / (int)PACKET_WIDTH);
    const Reading alpha = coarse_read(&job->coarse, 3, &across, &down);
    if (team_vote(alpha.least == UNMARCHED)) return false;
    Real light[3];
    for (int channel = 0; channel < 3; channel++) {
      const Reading reading = coarse_read(&job->coarse, channel, &across, &down);
      squared_error += visible_error(reading.roughness, light[channel] = reading.value);
    }
    squared_error += 9.0f * alpha.roughness * alpha.roughness;
    allowance += choose(alpha.value > 0.005f, real(3), real(0.3f));
    const Real covered = minimum_of(alpha.value, 1);
    const Ray ray = {vector(light[0], light[1], light[2]), 1.0f - covered, covered,
                     job->deep ? coarse_read(&job->coarse, PLANE_DEPTH, &across, &down).greatest
                               : real(0),
                     real(1)};
    rays[mine] = ray;
  }
  return team_sum(squared_error) <
         team_sum(allowance) * job->coarse_tolerance * job->coarse_tolerance;
}

KERNEL void fill_tile(const March *job, const Tile *tile, float alpha) {
  for (int plane = 0; plane < 4 + job->deep; plane++)
    for (int pixel = team_member() * LANES; pixel < TILE_WIDTH * TILE_HEIGHT; pixel += TEAM_LANES)
      store(plane_at(&job->image, plane, tile->left + pixel % TILE_WIDTH,
                     tile->top + pixel / TILE_WIDTH),
            real(plane == 3 ? alpha : 0));
}

LONG_KERNEL void store_packet(const March *job, const Tile *tile, int mine, const Ray *ray) {
  int column, row;
  packet_corner(tile, mine, &column, &row);
  const Real planes[5] = {ray->light.x, ray->light.y, ray->light.z,
                          job->barrier.values ? ray->alpha : 1.0f - ray->clear,
                          ray->depth_sum_m / (ray->depth_weight + 1e-30f)};
  UNROLL
  for (int plane = 0; plane < 5; plane++) {
    if (plane == PLANE_DEPTH && (!job->deep || job->earlier_rays)) break;
    const Real value = job->earlier_rays
                           ? blend(packet_load(&job->image, plane, tile, mine), planes[plane],
                                   real(1 / (float)(job->earlier_rays + 1)))
                           : planes[plane];
    for (int line = 0; line < PACKET_HEIGHT; line++) {
      float *to = plane_at(&job->image, plane, column, row + line);
      for (int lane = 0; lane < PACKET_WIDTH; lane++)
        to[lane] = LANE(value, line * PACKET_WIDTH + lane);
    }
  }
}

KERNEL void march_tile(const March *job, int index, TeamMemory *team, Real *rows) {
  Tile *tile = &team->tile;
  if (team_member() == 0) {
    // The rows' padding is marched too, or old light would stay in it.
    const int across = job->image.row / TILE_WIDTH;
    tile_place(tile, index % across * TILE_WIDTH, index / across * TILE_HEIGHT, job->spacing_px);
    walk_trees(tile, job->layers, job->layer_count, job->brute_force);
  }
  team_barrier();
  bool wanted = false;
  for (int run = 0; run < tile->run_count && !wanted; run++)
    wanted = job->whole_alpha ||
             (!job->layers[tile->runs[run].layer].dark && run_meets(tile, &tile->runs[run]));
  if (!wanted ||
      (job->spacing_px > 1 && !tile_is_soft(tile, job->layers, &job->view, job->spacing_px))) {
    fill_tile(job, tile, wanted ? UNMARCHED : 0);
    return;
  }
  Ray rays[MY_PACKETS];
  if (!read_rays(job, tile, rays)) {
    const Ray fresh = {glow_none().light, real(1), real(0), real(0), real(0)};
    for (int mine = 0; mine < MY_PACKETS; mine++) rays[mine] = fresh;
    march_rays(job, team, rows, rays);
  }
  for (int mine = 0; mine < MY_PACKETS; mine++) store_packet(job, tile, mine, &rays[mine]);
}
