// Rays against a scene's objects, for the simulation and the renderer alike.
#pragma once
#include "model/mesh.h"
#include "vector.h"

typedef struct {
  float axes[3][3]; // its own x, y and z, in the world
  float centre_m[3];
} Pose;

typedef struct {
  const Facet *facets;
  const MeshBox *boxes;
  int box_count; // 0 for the ground, which is its own plane z = 0
  int object;    // the scene's
  Pose pose, later;
} Solid;

typedef struct {
  const Solid *solids;
  int count;
} Solids;

KERNEL Vector pose_turn(const Pose *pose, Vector own) {
  return add_scaled(
      add_scaled(scale(vector_of(pose->axes[0]), own.x), vector_of(pose->axes[1]), own.y),
      vector_of(pose->axes[2]), own.z);
}

KERNEL Vector pose_turn_back(const Pose *pose, Vector world) {
  return vector(dot(vector_of(pose->axes[0]), world), dot(vector_of(pose->axes[1]), world),
                dot(vector_of(pose->axes[2]), world));
}

KERNEL Vector pose_place(const Pose *pose, Vector own) {
  return add(pose_turn(pose, own), vector_of(pose->centre_m));
}

KERNEL Vector pose_place_back(const Pose *pose, Vector world) {
  return pose_turn_back(pose, subtract(world, vector_of(pose->centre_m)));
}

// How far a point of the solid moves between its two poses.
KERNEL Vector solid_travel(const Solid *solid, Vector own) {
  return subtract(pose_place(&solid->later, own), pose_place(&solid->pose, own));
}

typedef struct {
  Real reach; // in lengths of the ray's direction; only nearer hits count
  Whole facet;
  Real u, v;     // the weights of its second and third corners
  Vector facing; // the facet's outward normal in the solid's own space, of any length
} Hit;

KERNEL Hit hit_within(Real reach) {
  const Hit hit = {reach, whole(0), real(0), real(0), {real(0), real(0), real(1)}};
  return hit;
}

KERNEL Mask box_meets(const MeshBox *box, Vector from, Vector inverse, Real reach) {
  const Vector low = multiply(subtract(vector_of(box->low_m), from), inverse),
               high = multiply(subtract(vector_of(box->high_m), from), inverse);
  const Real enters = maximum(maximum(minimum(low.x, high.x), minimum(low.y, high.y)),
                              maximum_of(minimum(low.z, high.z), 0));
  const Real leaves = minimum(minimum(maximum(low.x, high.x), maximum(low.y, high.y)),
                              minimum(maximum(low.z, high.z), reach));
  return enters <= leaves;
}

// Moller and Trumbore's test, a hair generous so that no ray slips between two facets.
KERNEL Mask facet_meets(const Facet *facets, int index, Vector from, Vector way, Mask active,
                        Hit *hit) {
  const Vertex *corners = facets[index].corners;
  const Vector corner = vector_of(corners[0].position_m), offset = subtract(from, corner);
  const Vector first = subtract(vector_of(corners[1].position_m), corner),
               second = subtract(vector_of(corners[2].position_m), corner);
  const Vector across = cross(way, second), lean = cross(offset, first);
  const Real inverse = 1.0f / dot(first, across);
  const Real u = dot(offset, across) * inverse, v = dot(way, lean) * inverse,
             reach = dot(second, lean) * inverse;
  const Mask meets =
      active & (minimum(u, v) > -1e-4f) & (u + v < 1.0001f) & (reach > 0.0f) & (reach < hit->reach);
  if (!any_lane(meets)) return meets;
  hit->reach = choose(meets, reach, hit->reach);
  hit->facet = choose_whole(meets, whole(index), hit->facet);
  hit->u = choose(meets, u, hit->u);
  hit->v = choose(meets, v, hit->v);
  hit->facing = choose_vector(meets, cross(first, second), hit->facing);
  return meets;
}

KERNEL Real safe_inverse(Real x) { return 1.0f / choose(absolute(x) > 1e-20f, x, real(1e-20f)); }

// In the solid's own space. Each ray sees only the boxes that it meets itself, in a fixed order, so
// the answer is the same at every lane width. With `any` it stops at the first hit.
LONG_KERNEL Mask solid_trace(const Solid *solid, Vector from, Vector way, Mask active, bool any,
                             Hit *hit) {
  if (!solid->box_count) {
    const Real reach = -from.z * safe_inverse(way.z);
    const Mask meets = active & (reach > 0.0f) & (reach < hit->reach);
    hit->reach = choose(meets, reach, hit->reach);
    hit->facing = choose_vector(meets, vector(real(0), real(0), real(1)), hit->facing);
    return meets;
  }
  const Vector inverse = vector(safe_inverse(way.x), safe_inverse(way.y), safe_inverse(way.z));
  Mask found = whole(0);
  for (int index = 0; index < solid->box_count;) {
    const MeshBox *box = &solid->boxes[index];
    const Mask inside = active & box_meets(box, from, inverse, hit->reach);
    if (!any_lane(inside)) {
      index = box->skip;
      continue;
    }
    index++;
    if (!box->facets) continue;
    for (int facet = 0; facet < (box->facets & 7); facet++)
      found |= facet_meets(solid->facets, (box->facets >> 3) + facet, from, way, inside, hit);
    if (!any) continue;
    active &= mask_not(found);
    if (!any_lane(active)) break;
  }
  return found;
}

KERNEL Mask solid_trace_world(const Solid *solid, Vector from, Vector way, Mask active, bool any,
                              Hit *hit) {
  return solid_trace(solid, pose_place_back(&solid->pose, from), pose_turn_back(&solid->pose, way),
                     active, any, hit);
}

// The active rays that nothing stops before `reach`.
LONG_KERNEL Mask solids_pass(const Solids *solids, Vector from, Vector way, Real reach,
                             Mask active) {
  for (int index = 0; index < solids->count && any_lane(active); index++) {
    Hit hit = hit_within(reach);
    active &= mask_not(solid_trace_world(&solids->solids[index], from, way, active, true, &hit));
  }
  return active;
}
