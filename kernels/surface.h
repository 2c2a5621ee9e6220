// The picture of the objects. Light and shadow are found on a coarse net of pixels, as a vector for
// each colour, and every pixel then meets that light with its own normal and material.
#pragma once
#include "knot.h"
#include "lighting.h"
#include "material.h"
#include "planes.h"

typedef struct {
  int material;
  float colour[3], glow_k, per_fade_m;
  bool holdout;
  Grid scorch_grid;
  const float *scorch; // how much of each cell has burnt; NULL unless the object is a fire's source
} Surface;

typedef struct {
  View view;
  float eye_m[3];
  Lighting lighting;
  const Surface *surfaces; // one for each solid
  const Shader *coals;
  Lens lens;
  Lamp heart; // all the fire's lamps as one
  float time_s;
  Planes plate_depth; // has no values if there is none
  Planes image;
  float *knots, *rough_knots;                    // the second, before they are smoothed
  int knot_spacing_px, knots_across, knots_down; // padded to whole blocks
  int edge_rays; // 0 in the first pass, which takes one ray through each pixel's centre
} SurfaceJob;

typedef struct {
  Vector from, way, position; // a length of `way` is a metre of depth
  Hit hit;
  Whole solid; // -1 if it meets none
  Real pixel_m;
} Eyeline;

KERNEL Vector view_unrotate(const View *view, Vector v) {
  return add_scaled(add_scaled(scale(vector_of(view->axes[0]), v.x), vector_of(view->axes[1]), v.y),
                    vector_of(view->axes[2]), v.z);
}

LONG_KERNEL Eyeline look_through(const SurfaceJob *job, Real column, Real row, Real farthest_m) {
  const View *view = &job->view;
  const Real x = (column + 0.5f * (float)(1 - view->width_px)) / view->focal_px,
             y = (row + 0.5f * (float)(1 - view->height_px)) / view->focal_px;
  const Real zero = real(0);
  Eyeline sight;
  sight.way =
      view_unrotate(view, view->parallel ? vector(zero, zero, real(1)) : vector(x, y, real(1)));
  sight.from = add_scaled(vector_of(job->eye_m), sight.way, real(view->near_m));
  if (view->parallel) sight.from = add(sight.from, view_unrotate(view, vector(x, y, zero)));
  sight.hit = hit_within(minimum_of(farthest_m, fminf(view->far_m, 1e5f)) - view->near_m);
  sight.solid = whole(-1);
  for (int index = 0; index < job->lighting.solids.count; index++)
    sight.solid = choose_whole(solid_trace_world(&job->lighting.solids.solids[index], sight.from,
                                                 sight.way, all_lanes(), false, &sight.hit),
                               whole(index), sight.solid);
  sight.position = add_scaled(sight.from, sight.way, sight.hit.reach);
  sight.hit.reach += view->near_m;
  sight.pixel_m = 1.0f / pixels_per_m(view, sight.hit.reach);
  return sight;
}

typedef struct {
  Spot spot;
  Vector normal;                   // in the world, toward the eye
  Vector grain_edges[2], edges[2]; // the facet's, for turning a slope into the solid's space
} Patch;

enum { VERTEX_FLOATS = sizeof(Vertex) / sizeof(float) };

LONG_KERNEL Patch find_patch(const Solid *solid, const Eyeline *sight, Mask mine) {
  const Real zero = real(0), one = real(1);
  Patch patch = {
      {pose_place_back(&solid->pose, sight->position), real(0.5f), zero, zero, zero, zero, zero},
      {zero, zero, one},
      {{one, zero, zero}, {zero, one, zero}},
      {{one, zero, zero}, {zero, one, zero}}};
  if (solid->box_count) {
    const Whole start = choose_whole(mine, sight->hit.facet * (3 * VERTEX_FLOATS), whole(0));
    Real first[VERTEX_FLOATS], sum[VERTEX_FLOATS];
    UNROLL
    for (int corner = 0; corner < 3; corner++) {
      Real own[VERTEX_FLOATS];
      UNROLL
      for (int part = 0; part < VERTEX_FLOATS; part += 4)
        gather_four((const float *)solid->facets + (corner * VERTEX_FLOATS + part), start,
                    own + part);
      UNROLL
      for (int part = 0; part < VERTEX_FLOATS; part++) {
        if (corner)
          own[part] -= first[part],
              sum[part] += own[part] * (corner == 1 ? sight->hit.u : sight->hit.v);
        else
          sum[part] = first[part] = own[part];
      }
      if (corner)
        patch.edges[corner - 1] = vector(own[0], own[1], own[2]),
                             patch.grain_edges[corner - 1] = vector(own[6], own[7], own[8]);
    }
    patch.normal = vector(sum[3], sum[4], sum[5]);
    patch.spot.grain_m = vector(sum[6], sum[7], sum[8]);
    patch.spot.tone = sum[9], patch.spot.heat = sum[10], patch.spot.cut = sum[11];
  }
  const Mask from_behind = dot(pose_turn(&solid->pose, sight->hit.facing), sight->way) > 0.0f;
  patch.normal =
      scale(normalise(pose_turn(&solid->pose, patch.normal)), choose(from_behind, real(-1), one));
  patch.spot.upward = patch.normal.z;
  patch.spot.pixel_m =
      sight->pixel_m /
      square_root(maximum_of(absolute(dot(patch.normal, normalise(sight->way))), 0.02f));
  return patch;
}

// What a lamp cannot reach directly still gets this share of it, from the things around.
#define BOUNCED_SHARE 0.03f

KERNEL void surface_gather(const SurfaceJob *job, int first) {
  const Lighting *lighting = &job->lighting;
  const float spacing = (float)job->knot_spacing_px;
  // A vector takes every other knot of a block, so that its shadow rays aim alike and stay
  // together.
  const int block = first / (4 * LANES), part = first / LANES % 4,
            blocks_across = job->knots_across / (2 * PACKET_WIDTH);
  const Whole column =
                  2 * (block % blocks_across * PACKET_WIDTH + lane_index() % (int)PACKET_WIDTH) +
                  part % 2,
              row = 2 * (block / blocks_across * PACKET_HEIGHT + lane_index() / (int)PACKET_WIDTH) +
                    part / 2;
  const Eyeline sight =
      look_through(job, to_real(column) * spacing, to_real(row) * spacing, real(FAR_AWAY));
  const Mask met = sight.solid >= 0;
  Vector normal = grey(real(0)), light[3] = {normal, normal, normal};
  for (int index = 0; index < lighting->solids.count; index++)
    if (any_lane(sight.solid == index))
      normal = choose_vector(
          sight.solid == index,
          find_patch(&lighting->solids.solids[index], &sight, sight.solid == index).normal, normal);
  const Vector from = add_scaled(sight.position, normal, sight.pixel_m);
  // Each four knots aim at the corners of a tetrahedron in a lamp of the fire, which softens its
  // shadow.
  const Real x = to_real(column & 1) * 2.0f - 1.0f, y = to_real(row & 1) * 2.0f - 1.0f;
  const Vector corner = vector(x, y, x * y);
  for (int index = 0; index < lighting->lamp_count && any_lane(met); index++) {
    const Lamp *lamp = &lighting->lamps[index];
    const Beam beam = lamp_beam(lamp, sight.position);
    const float aside = lamp->kind == LAMP_FIRE ? 0.4f * lamp->radius_m : 0;
    const Vector way =
        normalise(add_scaled(beam.way, corner, aside / (beam.reach_m + 2 * lamp->radius_m)));
    const Mask lit = solids_pass(&lighting->solids, from, way, beam.reach_m,
                                 met & (dot(beam.way, normal) > 0.0f));
    const Real clear = lamp->kind == LAMP_SUN || lamp->kind == LAMP_POINT
                           ? exponential(-medium_depth(&lighting->medium, from, &beam, lit))
                           : real(1);
    const Vector arriving = scale(
        choose_vector(lit, scale(beam.way, clear), scale(normal, real(BOUNCED_SHARE))), beam.share);
    UNROLL
    for (int channel = 0; channel < 3; channel++)
      light[channel] = add_scaled(light[channel], arriving, real(lamp->colour[channel]));
  }
  const Knot knot = {choose_vector(met, sight.position, grey(real(NOWHERE))),
                     normal,
                     {light[0], light[1], light[2]}};
  knot_store(job->rough_knots, row * job->knots_across + column, &knot);
}

// A kernel of 1, 2, 1 takes as much from each of those corners, and hides the net's steps.
KERNEL void surface_smooth(const SurfaceJob *job, int first) {
  const Whole column = first % job->knots_across + lane_index(),
              row = whole(first / job->knots_across);
  Knot own = knot_load(job->rough_knots, first + lane_index());
  const Real depth_m = view_rotate(&job->view, subtract(own.position, vector_of(job->eye_m))).z,
             per_m = pixels_per_m(&job->view, depth_m) / (float)job->knot_spacing_px;
  Vector sums[3] = {grey(real(0)), grey(real(0)), grey(real(0))};
  Real total = real(1e-30f);
  for (int near = 0; near < 9; near++) {
    const int right = near % 3 - 1, down = near / 3 - 1;
    const Whole x = to_whole(clamp(to_real(column + right), 0, (float)(job->knots_across - 1))),
                y = to_whole(clamp(to_real(row + down), 0, (float)(job->knots_down - 1)));
    const Knot other = knot_load(job->rough_knots, y * job->knots_across + x);
    const Real weight = (right ? 1.0f : 2.0f) * (down ? 1.0f : 2.0f) *
                        knot_likeness(&other, own.position, own.normal, per_m);
    UNROLL
    for (int channel = 0; channel < 3; channel++)
      sums[channel] = add_scaled(sums[channel], other.light[channel], weight);
    total += weight;
  }
  UNROLL
  for (int channel = 0; channel < 3; channel++)
    own.light[channel] = scale(sums[channel], 1.0f / total);
  knot_store(job->knots, first + lane_index(), &own);
}

// From the four knots around, less those that lie on some other surface.
LONG_KERNEL Vector irradiance(const SurfaceJob *job, Real column, Real row, const Eyeline *sight,
                              Vector smooth, Vector bumped) {
  const float spacing = (float)job->knot_spacing_px;
  const Real x = clamp(column / spacing, 0, (float)job->knots_across - 1.001f),
             y = clamp(row / spacing, 0, (float)job->knots_down - 1.001f);
  const Whole corner = to_whole(y) * job->knots_across + to_whole(x);
  const Real right = x - to_real(to_whole(x)), down = y - to_real(to_whole(y)),
             per_m = 1.0f / (spacing * sight->pixel_m);
  Vector sum = grey(real(0));
  Real total = real(1e-30f);
  for (int near = 0; near < 4; near++) {
    const Knot knot = knot_load(
        job->knots + (ptrdiff_t)(near / 2 * job->knots_across + near % 2) * KNOT_FLOATS, corner);
    const Real weight =
        ((near % 2 ? right : 1.0f - right) * (near / 2 ? down : 1.0f - down) + 0.01f) *
        knot_likeness(&knot, sight->position, smooth, per_m);
    sum = add_scaled(
        sum,
        vector(dot(knot.light[0], bumped), dot(knot.light[1], bumped), dot(knot.light[2], bumped)),
        weight);
    total += weight;
  }
  return vector(maximum_of(sum.x / total, 0), maximum_of(sum.y / total, 0),
                maximum_of(sum.z / total, 0));
}

// Coal is char throughout, and logs are charred where they lie hot. Anything else chars only as a
// fire spreads over it, and glows while that burns.
KERNEL void find_char(const Surface *surface, Vector own, Spot *spot) {
  if (surface->scorch) {
    const Real burnt =
        grid_read(&surface->scorch_grid, surface->scorch, grid_place(&surface->scorch_grid, own));
    spot->charred = minimum_of(3.0f * burnt, 1);
    spot->heat =
        0.62f * smoothstep(2.2f * burnt - 0.2f) * (1.0f - smoothstep(0.7f * burnt - 0.55f));
  } else {
    spot->charred = surface->material == MATERIAL_COAL   ? real(1)
                    : surface->material == MATERIAL_BARK ? minimum_of(4.5f * spot->heat, 1)
                                                         : real(0);
  }
}

KERNEL Vector shade_solid(const SurfaceJob *job, int index, Real column, Real row,
                          const Eyeline *sight, Vector *normal) {
  const Solid *solid = &job->lighting.solids.solids[index];
  const Surface *surface = &job->surfaces[index];
  Patch patch = find_patch(solid, sight, sight->solid == index);
  patch.spot.pixel_m *=
      maximum_of(0.7f * lens_blur_px(&job->lens, sight->hit.reach), 1); // the lens hides the rest
  find_char(surface, pose_place_back(&solid->pose, sight->position), &patch.spot);
  const Coat coat = material_coat(surface->material, surface->colour, patch.spot, job->time_s,
                                  sight->solid == index);
  const Vector facing = cross(patch.edges[0], patch.edges[1]);
  const Vector slope =
      add_scaled(scale(cross(patch.edges[1], facing), dot(coat.slope, patch.grain_edges[0])),
                 cross(facing, patch.edges[0]), dot(coat.slope, patch.grain_edges[1]));
  const Vector bumped = normalise(add_scaled(patch.normal, pose_turn(&solid->pose, slope),
                                             -1.0f / maximum_of(dot(facing, facing), 1e-36f)));
  Vector light = scale(irradiance(job, column, row, sight, patch.normal, bumped), real(2 / TWO_PI));
  if (surface->material ==
      MATERIAL_WAX) { // it carries the flame's light a few centimetres, reddening it
    const Beam beam = lamp_beam(&job->heart, sight->position);
    const Real through = exponential(maximum_of(beam.reach_m, 0) * -14.0f);
    light = add_scaled(
        light, multiply(vector_of(job->heart.colour), vector(real(1), through, through * through)),
        0.45f * through * beam.share);
  }
  light = multiply(light, coat.albedo);
  if (surface->glow_k > 0 && any_lane(coat.glow > 0.0f))
    light = add_scaled(
        light, blackbody_glow(job->coals, 1.0f / (surface->glow_k * (0.62f + 0.38f * coat.glow))),
        smoothstep(4.0f * coat.glow));
  *normal = patch.normal;
  return light;
}

// Whether the first pass found this pixel to be on an outline or a crease.
KERNEL Mask on_edge(const SurfaceJob *job, int first) {
  const Planes *image = &job->image;
  const Real column = pixel_place(image, first).x;
  const int row = first / image->row;
  const Real signature = plane_load(image, PLANE_SIGNATURE, first),
             depth = plane_load(image, PLANE_CENTRE_DEPTH, first);
  Mask edge = whole(0);
  for (int axis = 0; axis < 2; axis++) {
    const int before = axis ? first - (row > 0) * image->row : first - 1,
              after = axis ? first + (row + 1 < image->height_px) * image->row : first + 1;
    const Real change = maximum(absolute(plane_load(image, PLANE_SIGNATURE, before) - signature),
                                absolute(plane_load(image, PLANE_SIGNATURE, after) - signature));
    const Real bend = depth / plane_load(image, PLANE_CENTRE_DEPTH, before) +
                      depth / plane_load(image, PLANE_CENTRE_DEPTH, after) - 2.0f;
    edge |= ((change > 0.4f) | (absolute(bend) * job->view.focal_px > 8.0f)) &
            (column > (axis ? -1.0f : 0.0f)) & (column < (float)(image->width_px - 1 + axis));
  }
  return edge;
}

KERNEL void surface_shade(const SurfaceJob *job, int first) {
  const Planes *image = &job->image;
  const Mask wanted = job->edge_rays ? on_edge(job, first) : all_lanes();
  if (!any_lane(wanted)) return;
  const Pixels centre = pixel_place(image, first);
  const Real plate_m = job->plate_depth.values ? plane_load(&job->plate_depth, 0, first) : real(0),
             farthest_m = choose(plate_m > 0.0f, plate_m, real(FAR_AWAY));
  const int rays = job->edge_rays ? job->edge_rays : 1;
  Vector light = grey(real(0));
  Real alpha = real(0), signature = real(-9), near_m = real(FAR_AWAY), far_m = real(0),
       nearness = real(0);
  for (int ray = 0; ray < rays; ray++) {
    // A Fibonacci lattice, when their number is one of his.
    const int turn = ray * (int)(0.618f * (float)rays + 0.5f) % rays;
    const Real column = centre.x + (((float)ray + 0.5f) / (float)rays - 0.5f),
               row = centre.y + (((float)turn + 0.5f) / (float)rays - 0.5f);
    const Eyeline sight = look_through(job, column, row, farthest_m);
    for (int index = 0; index < job->lighting.solids.count; index++) {
      const Mask mine = wanted & (sight.solid == index);
      if (!any_lane(mine)) continue;
      Vector normal = grey(real(0));
      if (!job->surfaces[index].holdout) {
        const Vector out = scale(
            subtract(sight.position, vector_of(job->lighting.solids.solids[index].pose.centre_m)),
            real(job->surfaces[index].per_fade_m));
        const Real seen = 1.0f / (1.0f + dot(out, out));
        light = choose_vector(
            mine, add_scaled(light, shade_solid(job, index, column, row, &sight, &normal), seen),
            light);
        alpha += only(mine, seen);
      }
      signature =
          choose(mine, (float)(9 * index) + 0.53f * normal.x + 0.71f * normal.y + 0.46f * normal.z,
                 signature);
    }
    const Real depth_m = choose(sight.solid >= 0, sight.hit.reach, farthest_m);
    near_m = minimum(near_m, depth_m), far_m = maximum(far_m, depth_m), nearness += 1.0f / depth_m;
  }
  const float each = 1 / (float)rays;
  // The share at which the two depths give the rays' mean nearness.
  const Real near_share =
      clamp((nearness * each - 1.0f / far_m) / (1.0f / near_m - 1.0f / far_m + 1e-20f), 0, 1);
  const Real planes[PLANE_FAR + 1] = {light.x * each, light.y * each, light.z * each, alpha * each,
                                      near_m,         near_share,     far_m};
  UNROLL
  for (int plane = 0; plane <= PLANE_FAR; plane++)
    plane_store(image, plane, first,
                choose(wanted, planes[plane], plane_load(image, plane, first)));
  if (job->edge_rays) return;
  plane_store(image, PLANE_CENTRE_DEPTH, first, near_m);
  plane_store(image, PLANE_SIGNATURE, first, signature);
}

typedef struct {
  Particles marks;
  float *scorch;
  int cell_count;
} ScorchMark;

KERNEL void scorch_mark(const ScorchMark *job, int index) {
  const float cell = job->marks.values[CHANNEL_ID][index];
  if (cell >= 0 && cell < (float)job->cell_count)
    job->scorch[(int)cell] = job->marks.values[CHANNEL_SPENT][index];
}
