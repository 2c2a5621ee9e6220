// Three numbers in an array.

export const scale = (vector, factor) => vector.map((x) => x * factor);
export const add = (one, other, factor = 1) => one.map((x, axis) => x + other[axis] * factor);
export const subtract = (one, other) => add(one, other, -1);
export const dot = (one, other) => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
export const length = (vector) => Math.hypot(...vector);
export const unit = (vector) => scale(vector, 1 / (length(vector) || 1));
export const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

// Anticlockwise about z, seen from above.
export const turn = ([x, y, z], radians) => [
  x * Math.cos(radians) - y * Math.sin(radians),
  x * Math.sin(radians) + y * Math.cos(radians),
  z,
];
