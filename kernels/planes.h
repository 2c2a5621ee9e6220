// A picture as planes of floats, padded to whole tiles. The first four are scene-linear,
// premultiplied R, G, B and A.
#pragma once
#include "grid.h"

typedef struct {
  float *values;
  size_t plane;
  int row;
  int width_px, height_px;
} Planes;

KERNEL float *plane_at(const Planes *image, int plane, int column, int row) {
  return image->values + plane * image->plane + (size_t)row * image->row + column;
}

// Kernels over pixels count them along the padded rows.
KERNEL int planes_pixels(const Planes *image) { return image->row * image->height_px; }
KERNEL Real plane_load(const Planes *image, int plane, int first) {
  return load(plane_at(image, plane, first, 0));
}
KERNEL void plane_store(const Planes *image, int plane, int first, Real value) {
  store(plane_at(image, plane, first, 0), value);
}

typedef struct {
  Real x, y;
} Pixels;

// Whole numbers are at the pixels' centres.
KERNEL Pixels pixel_place(const Planes *image, int first) {
  const Pixels place = {to_real(first % image->row + lane_index()),
                        to_real(whole(first / image->row))};
  return place;
}

typedef struct {
  Whole corner;
  Real right, down;
} Bilinear;

// Outside the picture it reads the edge.
KERNEL Bilinear bilinear_at(const Planes *image, Real x, Real y) {
  x = clamp(x, 0, (float)(image->width_px - 1));
  y = clamp(y, 0, (float)(image->height_px - 1));
  const Whole column = to_whole(x), row = to_whole(y);
  const Bilinear at = {row * image->row + column, x - to_real(column), y - to_real(row)};
  return at;
}

KERNEL Real plane_read(const Planes *image, int plane, const Bilinear *at) {
  Real upper[4], lower[4];
  gather_four(plane_at(image, plane, 0, 0), at->corner, upper);
  gather_four(plane_at(image, plane, 0, 1), at->corner, lower);
  return blend(blend(upper[0], upper[1], at->right), blend(lower[0], lower[1], at->right),
               at->down);
}

// What stands in the way of the volumes: a share of each pixel ends at one depth, and the rest at
// another. The planes of the objects' picture, after its R, G, B and A:
enum {
  PLANE_NEAR = 4,
  PLANE_NEAR_SHARE,
  PLANE_FAR,
  PLANE_CENTRE_DEPTH,
  PLANE_SIGNATURE,
  SURFACE_PLANES
};
// And of the march's: the depth of what it shows, or 0.
enum { PLANE_DEPTH = 4 };
