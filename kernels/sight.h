// What the eye meets among the objects: the solid, the place, and its facet's normal and grain.
#pragma once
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
