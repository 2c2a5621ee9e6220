// A sphere that is many pixels wide, such as smoke beside a flame or any parcel near the eye, needs
// far fewer rays than its tile has. Such spheres are summed on a net of 4 by 4 rays, in bins as
// long as their layer allows, and the net is then spread over the tile's own. That pays only where
// one thread has all of a tile's rays.
#pragma once
#include "grid.h"
#include "slab.h"

enum { NET_SIDE = 4, NET_VECTORS = NET_SIDE * NET_SIDE / LANES, HAS_NET = LANES > 1 };
#define NET_SPACING ((TILE_WIDTH - 1) / (NET_SIDE - 1.0f)) // in rays

typedef struct {
  Real x[NET_VECTORS], y[NET_VECTORS];
  Real rows[NET_VECTORS][FIELD_BINS * 4];
  float narrowest_px; // the least radius that it resolves
  Slab slab;
  int channels;
  int merged;              // how many of the tile's bins make one of its own
  int first_bin, last_bin; // the second is -1 while it is empty
} Net;

KERNEL void net_start(Net *net, const Packets *packets, float focal_px, int spacing_px) {
  const float spacing = NET_SPACING * (float)spacing_px;
  for (int index = 0; index < NET_VECTORS; index++) {
    const Whole knot = index * LANES + lane_index();
    net->x[index] = LANE(packets->x[0], 0) + to_real(knot % (int)NET_SIDE) * (spacing / focal_px);
    net->y[index] = LANE(packets->y[0], 0) + to_real(knot / (int)NET_SIDE) * (spacing / focal_px);
  }
  net->narrowest_px = 3.5f * spacing;
  net->last_bin = -1;
}

KERNEL void net_open(Net *net, const Slab *slab, float longest_step_m, int channels) {
  net->channels = channels;
  for (net->merged = SLAB_BINS;
       net->merged > 1 && (float)net->merged * slab->step_m > 1.2f * longest_step_m;)
    net->merged /= 2;
  net->slab = *slab;
  net->slab.step_m *= (float)net->merged;
  net->slab.steps_per_m /= (float)net->merged;
  net->first_bin = FIELD_BINS;
  for (int index = 0; index < NET_VECTORS; index++)
    memset(net->rows[index], 0,
           sizeof(Real) * (size_t)channels * (size_t)(FIRST_BIN + SLAB_BINS / net->merged + 1));
}

KERNEL void net_deposit(Net *net, const Sphere *sphere, float near_m, float far_m, int channels) {
  const int lowest = bin_at(&net->slab, fmaxf(near_m, net->slab.start_m - 1.5f * net->slab.step_m)),
            highest = bin_at(&net->slab, fminf(far_m, net->slab.end_m + 0.5f * net->slab.step_m));
  if (lowest < net->first_bin) net->first_bin = lowest;
  if (highest > net->last_bin) net->last_bin = highest;
  UNROLL
  for (int index = 0; index < NET_VECTORS; index++) {
    const Chords chords = find_chords(sphere, net->x[index], net->y[index], net->slab.parallel);
    deposit_chords(sphere, &net->slab, &chords, net->rows[index], lowest, highest - lowest,
                   BIWEIGHT_DEGREE, channels);
  }
}

// Adds one channel of one of the net's bins to the tile's.
KERNEL void spread_bin(const Net *net, int row, Real across[][NET_SIDE], Real down[][NET_SIDE],
                       Real *bins, int rows_per_packet) {
  float knots[NET_SIDE * NET_SIDE];
  for (int index = 0; index < NET_VECTORS; index++)
    store(knots + (size_t)index * LANES, net->rows[index][row] / (float)net->merged);
  for (int x = 0; x < TILE_WIDTH / PACKET_WIDTH; x++) {
    Real lines[NET_SIDE];
    UNROLL
    for (int line = 0; line < NET_SIDE; line++) {
      const float *at = knots + (size_t)line * NET_SIDE;
      lines[line] =
          at[0] * across[x][0] + at[1] * across[x][1] + at[2] * across[x][2] + at[3] * across[x][3];
    }
    for (int y = 0; y < TILE_HEIGHT / PACKET_HEIGHT; y++) {
      const Real amount = maximum_of(lines[0] * down[y][0] + lines[1] * down[y][1] +
                                         lines[2] * down[y][2] + lines[3] * down[y][3],
                                     0);
      Real *to = bins + (size_t)(y * (TILE_WIDTH / PACKET_WIDTH) + x) * rows_per_packet;
      for (int bin = 0; bin < net->merged; bin++) to[(size_t)bin * net->channels] += amount;
    }
  }
}

LONG_KERNEL void net_spread(Net *net, Packets *packets) {
  const int end = FIRST_BIN + SLAB_BINS / net->merged,
            behind = FIRST_BIN - (net->merged == 1), // the flame sheet looks back by a bin
      first = net->first_bin > behind ? net->first_bin : behind,
            last = net->last_bin < end ? net->last_bin : end - 1;
  net->last_bin = -1;
  Real across[TILE_WIDTH / PACKET_WIDTH][NET_SIDE], down[TILE_HEIGHT / PACKET_HEIGHT][NET_SIDE];
  for (int x = 0; x < TILE_WIDTH / PACKET_WIDTH; x++)
    cubic_weights(to_real(x * PACKET_WIDTH + lane_index() % (int)PACKET_WIDTH) / NET_SPACING - 1.0f,
                  across[x]);
  for (int y = 0; y < TILE_HEIGHT / PACKET_HEIGHT; y++)
    cubic_weights(to_real(y * PACKET_HEIGHT + lane_index() / (int)PACKET_WIDTH) / NET_SPACING -
                      1.0f,
                  down[y]);
  const int low = FIRST_BIN + (first - FIRST_BIN) * net->merged,
            high = FIRST_BIN + (last + 1 - FIRST_BIN) * net->merged - 1;
  for (int bin = first, own = low; bin <= last; bin++, own += net->merged)
    for (int channel = 0; channel < net->channels; channel++)
      spread_bin(net, bin * net->channels + channel, across, down,
                 packets->rows + (own * net->channels + channel), packets->rows_per_packet);
  for (int mine = 0; mine < MY_PACKETS && first <= last; mine++) {
    if (low < packets->first_bin[mine]) packets->first_bin[mine] = low;
    if (high > packets->last_bin[mine]) packets->last_bin[mine] = high;
  }
}
