// Light and shadow on the objects, found on a coarse net of pixels as a vector for each colour.
#pragma once
#include "knot.h"
#include "sight.h"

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
