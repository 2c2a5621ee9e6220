// The picture of the objects: every pixel meets the light with its own normal and material.
#pragma once
#include "surface_light.h"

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
