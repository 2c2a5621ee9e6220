// Stamps a flat particle into the slab's mix, at its depth among the volumes.
#pragma once
#include "composite.h"
#include "flat.h"

enum { MAX_TEXTURE_LEVELS = 9 };

// Premultiplied RGBA. Each level halves the one before, and has a clear border one texel wide.
// A texture of several frames plays over a particle's life.
typedef struct {
  const float *texels; // NULL for the soft spot, which is a formula
  int side, level_count, frame_count;
  int level_starts[MAX_TEXTURE_LEVELS], frame_floats;
} Texture;

typedef struct {
  int draw;
  bool additive;
  Texture texture;
} Stamp;

// The share of a blurred pixel that lies inside an edge this far beyond its centre.
KERNEL Real edge_share(Real inside_px) {
  const Real u = clamp(inside_px * (1 / EDGE_PX), -1, 1), u2 = u * u;
  return 0.5f + u * (0.9375f + u2 * (u2 * 0.1875f - 0.625f));
}

KERNEL Real box_share(Real offset_px, float half_px) {
  return edge_share(offset_px + half_px) - edge_share(offset_px - half_px);
}

KERNEL Real stroke_share(const float form[4], Real x, Real y) {
  const Real along = x * form[0] + y * form[1], across = y * form[0] - x * form[1];
  if (form[3] < ROUND_PX)
    return box_share(along, form[2] + 0.8862f * form[3]) * box_share(across, 0.8862f * form[3]);
  const Real beyond = maximum_of(absolute(along) - form[2], 0);
  return edge_share(form[3] - square_root(beyond * beyond + across * across));
}

KERNEL Real triangle_share(const float form[4], Real x, Real y) {
  const Real along = x * form[0] + y * form[1], across = 0.8660254f * (y * form[0] - x * form[1]),
             sides = form[3] - 0.5f * along;
  return edge_share(form[3] + along) * edge_share(sides - across) * edge_share(sides + across);
}

KERNEL void add_texels(const float *texels, int row_floats, Whole at, Real right, Real down,
                       float weight, Real rgba[4]) {
  UNROLL
  for (int corner = 0; corner < 4; corner++) {
    Real texel[4];
    gather_four(texels + (corner / 2 * row_floats + corner % 2 * 4), at, texel);
    const Real share =
        weight * (corner % 2 ? right : 1.0f - right) * (corner / 2 ? down : 1.0f - down);
    UNROLL
    for (int channel = 0; channel < 4; channel++) rgba[channel] += share * texel[channel];
  }
}

// Returns a quad's tint times its opacity as `light`, and its opacity as `depth`.
KERNEL Glow quad_share(const Texture *texture, const Flat *flat, int quad, Real x, Real y) {
  const float *form = flat->form[quad];
  const Real u = x * form[0] + y * form[1], v = x * form[2] + y * form[3];
  // The level whose texels are nearest a pixel in area.
  const float texels_a_pixel =
      0.25f * (float)(texture->side * texture->side) * fabsf(form[0] * form[3] - form[1] * form[2]);
  int level = 0;
  while (level + 1 < texture->level_count && texels_a_pixel > (float)(2 << 2 * level)) level++;
  const int side = texture->side >> level, row_floats = 4 * (side + 2);
  const float half = 0.5f * (float)side, last = (float)side + 0.999f;
  const Real column = clamp(u * half + (half + 0.5f), 0, last),
             row = clamp(v * half + (half + 0.5f), 0, last);
  const Whole at = to_whole(row) * row_floats + to_whole(column) * 4;
  const Real right = column - to_real(to_whole(column)), down = row - to_real(to_whole(row));
  const float place = (float)flat->spent / 65536 * (float)(texture->frame_count - 1),
              later = place - floorf(place);
  const float *texels =
      texture->texels + ((int)place * texture->frame_floats + texture->level_starts[level]);
  Real rgba[4] = {real(0), real(0), real(0), real(0)};
  add_texels(texels, row_floats, at, right, down, (1 - later) * flat->cover[quad], rgba);
  if (later > 0)
    add_texels(texels + texture->frame_floats, row_floats, at, right, down,
               later * flat->cover[quad], rgba);
  const Glow share = {{rgba[0], rgba[1], rgba[2]}, rgba[3]};
  return share;
}

KERNEL Glow plain_share(Real share) {
  const Glow plain = {{share, share, share}, share};
  return plain;
}

typedef enum { SHAPE_STROKE, SHAPE_TRIANGLE, SHAPE_SOFT, SHAPE_TEXTURED } FlatShape;

KERNEL Glow flat_share(const Stamp *stamp, FlatShape shape, const Flat *flat, int quad, Real x,
                       Real y) {
  const float *form = flat->form[quad];
  if (shape == SHAPE_TEXTURED) return quad_share(&stamp->texture, flat, quad, x, y);
  if (shape != SHAPE_SOFT)
    return plain_share(flat->cover[0] * maximum_of(shape == SHAPE_TRIANGLE
                                                       ? triangle_share(form, x, y)
                                                       : stroke_share(form, x, y),
                                                   0));
  const Real u = x * form[0] + y * form[1], v = x * form[2] + y * form[3],
             inside = maximum_of(1.0f - u * u - v * v, 0);
  return plain_share(inside * inside * flat->cover[quad]);
}

// Laid over, an opacity a is an optical depth of -ln(1 - a). Added, it is light that blocks
// nothing.
KERNEL void stamp_share(const Flat *flat, bool additive, Glow share, Pair *pair, int half) {
  Real gain = real((float)flat->boost / 64);
  if (!additive) {
    const Real opacity = clamp(share.depth, 1e-12f, 0.99999f);
    gain *= choose(opacity < 0.01f, 1.0f + 0.5f * opacity,
                   -log_two(1.0f - opacity) / (LOG2_E * opacity));
  }
  const Vector light =
      vector(share.light.x * (gain * flat->colour[0]), share.light.y * (gain * flat->colour[1]),
             share.light.z * (gain * flat->colour[2]));
  Glow *bin = &pair->bins[half];
  if (!additive) {
    // Within a bin the order is lost. Putting what that could change into the coarse answer makes
    // the march shorten its step where it would show.
    const Real depth = gain * share.depth;
    const Vector unordered = add_scaled(scale(light, bin->depth), bin->light, -depth);
    pair->merged_excess =
        add_scaled(pair->merged_excess, unordered, 1.5f / (1.0f + 0.25f * (depth + bin->depth)));
    bin->depth += depth;
  }
  bin->light = add(bin->light, light);
}

// The packets along one side of the tile that a span of pixels meets.
KERNEL void packets_in_span(int32_t span, int corner, int tile_px, int packet_px, int *first,
                            int *last) {
  const int from = (span & 0xffff) - corner, to = (span >> 16) - corner;
  *first = (int)((unsigned)(from > 0 ? from : 0) / (unsigned)packet_px);
  *last = (int)((unsigned)(to < tile_px ? to : tile_px - 1) / (unsigned)packet_px);
}

// A bit for each of this member's packets that meets a box, which must meet the tile.
KERNEL uint64_t packets_under(int left, int top, int32_t columns, int32_t rows) {
  const int across = TILE_WIDTH / PACKET_WIDTH;
  int first, last;
  packets_in_span(columns, left, TILE_WIDTH, PACKET_WIDTH, &first, &last);
  const uint64_t in_every_row =
      ((2ull << last) - (1ull << first)) * (~0ull / ((1ull << across) - 1));
  packets_in_span(rows, top, TILE_HEIGHT, PACKET_HEIGHT, &first, &last);
  const uint64_t covered =
      in_every_row & ((2ull << ((last + 1) * across - 1)) - (1ull << first * across));
  return TEAM_SIZE > 1 ? covered >> team_member() & 1 : covered;
}

KERNEL void stamp_quad(const Stamp *stamp, FlatShape shape, bool additive, const Flat *flat,
                       int quad, int bin, uint64_t covered, float focal_px, const Packets *packets,
                       Mix *mixes) {
  const int index = bin / 2;
  FOR_EACH_BIT (bit, covered) {
    const size_t mine = MY_PACKETS > 1 ? bit : 0;
    const Real x = packets->x[mine] * focal_px - flat->centre[0],
               y = packets->y[mine] * focal_px - flat->centre[1];
    Mix *mix = &mixes[mine];
    if (index < mix->first) mix->first = index;
    if (index >= mix->end) mix->end = index + 1;
    stamp_share(flat, additive, flat_share(stamp, shape, flat, quad, x, y), &mix->pairs[index],
                bin % 2);
  }
}

// The two styles that are drawn by the hundred thousand get loops of their own, free of tests.
KERNEL void stamp_flat(const Stamp *stamp, const Flat *flat, int bin, uint64_t covered,
                       float focal_px, const Packets *packets, Mix *mixes) {
  const FlatShape shape = stamp->texture.texels           ? SHAPE_TEXTURED
                          : stamp->draw > DRAW_TRIANGLES  ? SHAPE_SOFT
                          : stamp->draw == DRAW_TRIANGLES ? SHAPE_TRIANGLE
                                                          : SHAPE_STROKE;
  if (stamp->additive && shape == SHAPE_STROKE) {
    stamp_quad(stamp, SHAPE_STROKE, true, flat, 0, bin, covered, focal_px, packets, mixes);
  } else if (stamp->additive && shape == SHAPE_SOFT && stamp->draw == DRAW_SPRITES) {
    stamp_quad(stamp, SHAPE_SOFT, true, flat, 0, bin, covered, focal_px, packets, mixes);
  } else {
    for (int quad = 0; quad < (stamp->draw == DRAW_CROSSED ? 2 : 1); quad++)
      stamp_quad(stamp, shape, stamp->additive, flat, quad, bin, covered, focal_px, packets, mixes);
  }
}
