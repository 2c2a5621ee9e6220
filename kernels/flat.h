// Prepares particles that are drawn flat, at one depth: points, lines, streaks, triangles and
// sprites.
#pragma once
#include "planes.h"
#include "shade.h"
#include "view.h"

// Edges are blurred by a biweight this wide. Its spectrum is zero at one cycle a pixel, so a speck
// gives the same light wherever it falls among the pixels.
#define EDGE_PX 1.4476f
#define ROUND_PX 1.5f // a stroke of less than this radius is drawn as a box of the same area

// In pixels from the image's centre.
typedef struct {
  float centre[2];
  // A stroke: its unit direction, half its length, and its radius. A triangle: the same, with the
  // radius of its inscribed circle. A sprite: per quad, the matrix from pixels to [-1, 1].
  float form[2][4];
  float cover[2]; // the opacity where the shape or texture is full
  float colour[3];
  uint16_t boost; // in 64ths: it stands for this many particles, the others being thinned out
  uint16_t spent; // in 65536ths; these two are small so that a flat is one cache line
} Flat;

typedef struct {
  Projection common;
  Flat *flats;
  const Shader *shader;
  int draw;
  bool textured;
  float size, opacity, width_px;
  float trail_s; // the shutter for a streak, and the travel that a line shows

  float step_per_radius; // 0 if the order of drawing does not matter
  bool hidden;           // whether objects may stand in the way, so that its depth matters
  float grid_m;          // the march's
} FlatProjection;

typedef struct {
  Pixels centre, reach;
  Real form[2][4], cover[2];
} Outline;

KERNEL Pixels to_pixels(const View *view, Vector at) {
  const Real factor = pixels_per_m(view, at.z);
  const Pixels pixels = {at.x * factor, at.y * factor};
  return pixels;
}

// Where a short offset from `at` reaches on the screen.
KERNEL Pixels offset_pixels(const View *view, Vector at, Vector offset) {
  const Real lean = view->parallel ? real(0) : offset.z / maximum_of(at.z, 1e-9f);
  return to_pixels(view, vector(offset.x - at.x * lean, offset.y - at.y * lean, at.z));
}

// Returns the length, and makes `way` a unit; up, if it has none.
KERNEL Real unit_way(Pixels *way) {
  const Real size = square_root(way->x * way->x + way->y * way->y),
             inverse = 1.0f / maximum_of(size, 1e-6f);
  way->x = only(size > 1e-6f, way->x * inverse);
  way->y = choose(size > 1e-6f, way->y * inverse, real(-1));
  return size;
}

// A streak's light is spread along it, as a shutter spreads it; a line is as strong throughout.
KERNEL Outline outline_stroke(const View *view, Vector head, Vector trail, Real radius_px,
                              bool spreads) {
  const Real kept = view->parallel ? real(1)
                                   : minimum_of(0.9f * head.z / maximum_of(trail.z, 1e-9f),
                                                1); // in front of the eye
  const Pixels from = to_pixels(view, add_scaled(head, trail, -kept)), to = to_pixels(view, head);
  Pixels way = {to.x - from.x, to.y - from.y};
  const Real half_length = 0.5f * unit_way(&way), drawn = maximum_of(radius_px, 0.3f);
  const Mask round = radius_px >= ROUND_PX;
  const Real disc = 0.5f * TWO_PI * radius_px * radius_px, half_side = 0.8862f * drawn;
  const Real drawn_area =
      choose(round, disc + 0.5f * TWO_PI * EDGE_PX * EDGE_PX / 7 + 4.0f * radius_px * half_length,
             4.0f * half_side * (half_side + half_length));
  const Real margin =
      choose(round, drawn + EDGE_PX, (half_side + EDGE_PX) * (absolute(way.x) + absolute(way.y)));
  const Outline outline = {
      {0.5f * (from.x + to.x), 0.5f * (from.y + to.y)},
      {absolute(way.x) * half_length + margin, absolute(way.y) * half_length + margin},
      {{way.x, way.y, half_length, drawn}, {real(0), real(0), real(0), real(0)}},
      {(spreads ? disc : disc + 4.0f * radius_px * half_length) / drawn_area, real(0)}};
  return outline;
}

// Equilateral, pointing the way that it moves, with its corners at `radius_px`.
KERNEL Outline outline_triangle(Pixels centre, Pixels way, Real radius_px) {
  unit_way(&way);
  const Real drawn = maximum_of(radius_px, 3), shrink = radius_px / drawn;
  const Outline outline = {
      centre,
      {drawn + 2 * EDGE_PX, drawn + 2 * EDGE_PX},
      {{way.x, way.y, real(0), 0.5f * drawn}, {real(0), real(0), real(0), real(0)}},
      {shrink * shrink, real(0)}};
  return outline;
}

// One quad, from its half-axes on the screen. One that is tiny or edge-on is widened and dimmed.
KERNEL void outline_quad(Outline *outline, int quad, Pixels across, Pixels down) {
  const Real area = absolute(across.x * down.y - across.y * down.x);
  const Real height = maximum_of(unit_way(&down), SMALLEST_RADIUS_PX);
  const Real shear = (across.x * down.x + across.y * down.y),
             side = across.x * down.y - across.y * down.x;
  const Real width =
      choose(side < 0.0f, real(-1), real(1)) * maximum_of(absolute(side), SMALLEST_RADIUS_PX);
  Real *form = outline->form[quad];
  form[0] = down.y / width;
  form[1] = -down.x / width;
  form[2] = (down.x - shear * form[0]) / height;
  form[3] = (down.y - shear * form[1]) / height;
  const Real drawn_area = absolute(width) * height;
  outline->cover[quad] = area / drawn_area;

  const Real along = height + absolute(shear);
  outline->reach.x = maximum(outline->reach.x, absolute(down.x) * along + absolute(down.y * width));
  outline->reach.y = maximum(outline->reach.y, absolute(down.y) * along + absolute(down.x * width));
}

// A sprite faces the eye. Crossed quads stand upright in the world, turned at random.
KERNEL Outline outline_sprite(const FlatProjection *job, Vector at, Real radius_m, Bits key) {
  const View *view = &job->common.view;
  const Real zero = real(0), radius_px = radius_m * pixels_per_m(view, at.z);
  Outline outline = {to_pixels(view, at),
                     {zero, zero},
                     {{zero, zero, zero, zero}, {zero, zero, zero, zero}},
                     {zero, zero}};
  if (job->draw == DRAW_SPRITES) {
    const Pixels across = {radius_px, zero}, down = {zero, radius_px};
    outline_quad(&outline, 0, across, down);
    return outline;
  }
  const Phase turn = phase_of(random_unit(key, 1));
  const Pixels down = offset_pixels(view, at, view_rotate(view, vector(zero, zero, -radius_m)));
  const Real x = radius_m * turn.cosine, y = radius_m * turn.sine;
  outline_quad(&outline, 0, offset_pixels(view, at, view_rotate(view, vector(x, y, zero))), down);
  outline_quad(&outline, 1, offset_pixels(view, at, view_rotate(view, vector(-y, x, zero))), down);
  return outline;
}

KERNEL Real particle_radius_m(const Particles *particles, int first) {
  if (!particles->values[CHANNEL_SHAPE_XX]) return channel_load(particles, CHANNEL_RADIUS, first);
  const Vector upper = channel_load_vector(particles, CHANNEL_SHAPE_XX, first),
               lower = channel_load_vector(particles, CHANNEL_SHAPE_ZX, first);
  return square_root((dot(upper, upper) + dot(lower, lower)) * (1 / 3.0f));
}

KERNEL Vector flat_colour(const FlatProjection *job, int first, Real radius_m) {
  const Particles *particles = &job->common.particles;
  if (shader_channels(job->shader->model) > 2)
    return channel_load_vector(particles, CHANNEL_RED, first);
  const Vector colour =
      temperature_colour(job->shader, channel_load(particles, CHANNEL_TEMPERATURE, first));
  return job->shader->model == MODEL_FLAME ? scale(colour, radius_m)
                                           : colour; // a sheet glows by the metre
}

KERNEL void flat_project(const FlatProjection *job, int first) {
  const Projection *common = &job->common;
  const Particles *particles = &common->particles;
  const View *view = &common->view;
  const Vector at = projected_centre(common, first);
  Real boost, opacity = clamp(job->opacity * channel_load(particles, CHANNEL_DENSITY, first) *
                                  channel_load(particles, CHANNEL_ALPHA, first),
                              0, 1);
  opacity *= thinning_fade(common, first, at.z, &boost);

  const Real own_radius_m = particle_radius_m(particles, first);
  Real radius_m = own_radius_m * job->size;
  if (common->thinning_m > 0 && job->draw >= DRAW_TRIANGLES) {
    // Fewer, denser particles leave more gaps, so part of the boost goes into size.
    const Real growth = power(boost, 0.15f);
    radius_m *= growth;
    boost /= growth * growth;
  }
  const Real pixel_m = 1.0f / pixels_per_m(view, at.z);
  const bool stroke = job->draw == DRAW_POINTS || job->draw == DRAW_LINES;
  if (stroke) radius_m = 0.5f * job->width_px * pixel_m;
  if (common->lens.radius_px_m > 0) { // out of focus, the same light covers more
    const Real blur = lens_blur_px(&common->lens, at.z) * pixel_m / maximum_of(radius_m, 1e-12f),
               growth = square_root(1.0f + blur * blur);
    radius_m *= growth;
    opacity /= job->draw == DRAW_LINES ? growth : growth * growth;
  }
  const Real radius_px = radius_m / pixel_m;

  // Nothing trails from before its birth.
  const Vector velocity = view_rotate(view, channel_load_vector(particles, CHANNEL_VX, first));
  const Real trail_s = clamp(channel_load(particles, CHANNEL_AGE, first), 0, job->trail_s);
  if (job->draw == DRAW_STREAKS && job->trail_s > 0) opacity *= trail_s / job->trail_s;
  Outline outline;
  if (job->draw == DRAW_TRIANGLES)
    outline = outline_triangle(to_pixels(view, at), offset_pixels(view, at, velocity), radius_px);
  else if (job->draw == DRAW_SPRITES || job->draw == DRAW_CROSSED)
    outline = outline_sprite(job, at, radius_m, particle_key(particles, first));
  else
    outline =
        outline_stroke(view, at,
                       stroke ? scale(velocity, trail_s)
                              : scale(subtract(at, shutter_rewind(&common->shutter, at, velocity)),
                                      trail_s / fmaxf(job->trail_s, 1e-20f)),
                       radius_px, !stroke);

  if (job->textured)
    outline.reach.x += 1.0f, outline.reach.y += 1.0f; // its border fades outside the quad
  const Real x = outline.centre.x + 0.5f * (float)view->width_px,
             y = outline.centre.y + 0.5f * (float)view->height_px;
  Real step_m = job->step_per_radius > 0
                    ? job->step_per_radius * maximum(own_radius_m * job->size, 4.0f * pixel_m)
                    : at.z;
  // Objects hide whole bins. Being drawn a little nearer keeps what rests on them in sight.
  if (job->hidden) step_m = minimum(step_m, maximum_of(4.0f * pixel_m, job->grid_m));
  const Real depth_m =
      job->hidden ? maximum(at.z - 2.0f * step_m, 0.5f * (at.z + view->near_m)) : at.z;
  const Bounds bounds = {x - outline.reach.x,
                         x + outline.reach.x,
                         y - outline.reach.y,
                         y + outline.reach.y,
                         depth_m,
                         depth_m * 1.0000003f,
                         step_m};
  file_particles(&common->filing, view, first, bounds, at.z,
                 (at.z > fmaxf(view->near_m, 1e-6f)) &
                     (opacity * (outline.cover[0] + outline.cover[1]) > 0.0f));

  const Vector colour = flat_colour(job, first, own_radius_m);
  const Whole spent =
      to_whole(65535.0f * clamp(channel_load(particles, CHANNEL_SPENT, first), 0, 1));
  const Whole boost_64ths = to_whole(64.0f * boost + 0.5f);
  for (int lane = 0; lane < LANES; lane++) {
    Flat *flat = &job->flats[first + lane];
    flat->centre[0] = LANE(outline.centre.x, lane);
    flat->centre[1] = LANE(outline.centre.y, lane);
    UNROLL
    for (int quad = 0; quad < 2; quad++) {
      UNROLL
      for (int entry = 0; entry < 4; entry++)
        flat->form[quad][entry] = LANE(outline.form[quad][entry], lane);
      flat->cover[quad] = LANE(outline.cover[quad] * opacity, lane);
    }
    flat->colour[0] = LANE(colour.x, lane);
    flat->colour[1] = LANE(colour.y, lane);
    flat->colour[2] = LANE(colour.z, lane);
    flat->boost = (uint16_t)LANE(boost_64ths, lane);
    flat->spent = (uint16_t)LANE(spent, lane);
  }
}
