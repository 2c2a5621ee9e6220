// Three-vectors and symmetric 3x3 matrices, one per lane.
#pragma once
#include "lanes.h"

typedef struct {
  Real x, y, z;
} Vector;

typedef struct {
  Real xx, yx, yy, zx, zy, zz;
} Triangle; // the lower half of a matrix that is symmetric, or zero above the diagonal

KERNEL Vector vector(Real x, Real y, Real z) {
  const Vector result = {x, y, z};
  return result;
}

KERNEL Vector vector_of(const float v[3]) { return vector(real(v[0]), real(v[1]), real(v[2])); }
KERNEL Vector grey(Real level) { return vector(level, level, level); }
KERNEL Vector add(Vector a, Vector b) { return vector(a.x + b.x, a.y + b.y, a.z + b.z); }
KERNEL Vector subtract(Vector a, Vector b) { return vector(a.x - b.x, a.y - b.y, a.z - b.z); }
KERNEL Vector scale(Vector a, Real by) { return vector(a.x * by, a.y * by, a.z * by); }
KERNEL Vector multiply(Vector a, Vector b) { return vector(a.x * b.x, a.y * b.y, a.z * b.z); }
KERNEL Vector add_scaled(Vector a, Vector b, Real by) { return add(a, scale(b, by)); }
KERNEL Real dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
KERNEL Real length(Vector a) { return square_root(dot(a, a)); }
KERNEL Vector normalise(Vector a) { return scale(a, 1.0f / maximum_of(length(a), 1e-18f)); }

KERNEL Vector cross(Vector a, Vector b) {
  return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

KERNEL Vector choose_vector(Mask mask, Vector yes, Vector no) {
  return vector(choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z));
}

// Completes a unit vector to a right-handed frame (Duff et al. 2017).
KERNEL void perpendiculars(Vector unit, Vector *first, Vector *second) {
  const Real sign = choose(unit.z < 0.0f, real(-1), real(1));
  const Real a = -1.0f / (sign + unit.z), b = unit.x * unit.y * a;
  *first = vector(1.0f + sign * unit.x * unit.x * a, sign * b, -sign * unit.x);
  *second = vector(b, sign + unit.y * unit.y * a, -unit.y);
}

KERNEL Vector symmetric_times(Triangle m, Vector v) {
  return vector(m.xx * v.x + m.yx * v.y + m.zx * v.z, m.yx * v.x + m.yy * v.y + m.zy * v.z,
                m.zx * v.x + m.zy * v.y + m.zz * v.z);
}

KERNEL Vector lower_times(Triangle m, Vector v) {
  return vector(m.xx * v.x, m.yx * v.x + m.yy * v.y, m.zx * v.x + m.zy * v.y + m.zz * v.z);
}

KERNEL Vector lower_transposed_times(Triangle m, Vector v) {
  return vector(m.xx * v.x + m.yx * v.y + m.zx * v.z, m.yy * v.y + m.zy * v.z, m.zz * v.z);
}

// A A^T, from the rows of A.
KERNEL Triangle gram(Vector x, Vector y, Vector z) {
  const Triangle result = {dot(x, x), dot(y, x), dot(y, y), dot(z, x), dot(z, y), dot(z, z)};
  return result;
}

KERNEL Triangle triangle_scale(Triangle m, Real by) {
  const Triangle result = {m.xx * by, m.yx * by, m.yy * by, m.zx * by, m.zy * by, m.zz * by};
  return result;
}

KERNEL Triangle add_to_diagonal(Triangle m, Real amount) {
  m.xx += amount, m.yy += amount, m.zz += amount;
  return m;
}

KERNEL Real trace(Triangle m) { return m.xx + m.yy + m.zz; }

KERNEL Triangle symmetric_square(Triangle m) {
  return gram(vector(m.xx, m.yx, m.zx), vector(m.yx, m.yy, m.zy), vector(m.zx, m.zy, m.zz));
}

// The lower-triangular L with L L^T = m. Rounding cannot take a pivot below `least`.
KERNEL Triangle cholesky(Triangle m, Real least) {
  Triangle l;
  l.xx = square_root(maximum(m.xx, least));
  const Real inverse = 1.0f / l.xx;
  l.yx = m.yx * inverse;
  l.zx = m.zx * inverse;
  l.yy = square_root(maximum(m.yy - l.yx * l.yx, least));
  l.zy = (m.zy - l.zx * l.yx) / l.yy;
  l.zz = square_root(maximum(m.zz - l.zx * l.zx - l.zy * l.zy, least));
  return l;
}

KERNEL Triangle lower_inverse(Triangle l) {
  Triangle m;
  m.xx = 1.0f / l.xx, m.yy = 1.0f / l.yy, m.zz = 1.0f / l.zz;
  m.yx = -l.yx * m.xx * m.yy;
  m.zy = -l.zy * m.yy * m.zz;
  m.zx = -(l.zx * m.xx + l.zy * m.yx) * m.zz;
  return m;
}

KERNEL Real lower_determinant(Triangle l) { return l.xx * l.yy * l.zz; }
