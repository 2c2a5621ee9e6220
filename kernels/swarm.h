// A method's live particles, as rows of floats, and their deaths and splits in a fixed order.
#pragma once
#include "model/particles.h"
#include "vector.h"

typedef struct {
  float *values; // row r of particle p is at [r * stride + p]
  size_t stride;
  int count;
} Rows;

KERNEL Real row_load(const Rows *rows, int row, int first) {
  return load(rows->values + row * rows->stride + first);
}

KERNEL void row_store(const Rows *rows, int row, int first, Real value) {
  store(rows->values + row * rows->stride + first, value);
}

KERNEL Vector row_load_vector(const Rows *rows, int row, int first) {
  return vector(row_load(rows, row, first), row_load(rows, row + 1, first),
                row_load(rows, row + 2, first));
}

KERNEL void row_store_vector(const Rows *rows, int row, int first, Vector value) {
  row_store(rows, row, first, value.x);
  row_store(rows, row + 1, first, value.y);
  row_store(rows, row + 2, first, value.z);
}

// The rows that every swarm starts with.
enum {
  ROW_TWIN,     // -1 and 1 on the two halves of a particle that has just split, else 0
  ROW_POSITION, // metres
  ROW_AGE = ROW_POSITION + 3, // at most 0 in the step of its birth
  FIRST_METHOD_ROW
};

typedef struct {
  Rows from, to;
  int row_count;
  const int32_t *starts; // where each old particle's copies begin; one more entry ends the last
  int32_t *sources;      // for each new particle: 4 times its old index, plus 1, plus its twin
} SwarmRenewal;

KERNEL void swarm_trace_sources(const SwarmRenewal *job, int old) {
  const int start = job->starts[old], copies = job->starts[old + 1] - start;
  if (copies > 0) job->sources[start] = 4 * old + 2 - copies;
  if (copies > 1) job->sources[start + 1] = 4 * old + 2;
}

KERNEL void swarm_copy_sources(const SwarmRenewal *job, int first) {
  const Mask live = first + lane_index() < job->to.count;
  const Whole source = choose_whole(live, load_whole(job->sources + first), whole(1));
  row_store(&job->to, ROW_TWIN, first, to_real((source & 3) - 1));
  for (int row = ROW_POSITION; row < job->row_count; row++)
    row_store(&job->to, row, first, gather(job->from.values + row * job->from.stride, source >> 2));
}

// Frames hold rounded floats, whose empty low bytes compress to nothing. A streamed frame is
// rounded too, so it draws the same pixels as a cached one.
KERNEL Real round_mantissa(Real x, int kept_bits) {
  const uint32_t step = 1u << (23 - kept_bits);
  return from_bits((to_bits(x) + step / 2) & ~(step - 1));
}

KERNEL void publish(const Particles *frame, int channel, int first, Real value, int kept_bits) {
  store(frame->values[channel] + first, round_mantissa(value, kept_bits));
}

KERNEL void publish_vector(const Particles *frame, int channel, int first, Vector value,
                           int kept_bits) {
  publish(frame, channel, first, value.x, kept_bits);
  publish(frame, channel + 1, first, value.y, kept_bits);
  publish(frame, channel + 2, first, value.z, kept_bits);
}

KERNEL void publish_shape(const Particles *frame, int first, Triangle shape, int kept_bits) {
  publish_vector(frame, CHANNEL_SHAPE_XX, first, vector(shape.xx, shape.yx, shape.yy), kept_bits);
  publish_vector(frame, CHANNEL_SHAPE_ZX, first, vector(shape.zx, shape.zy, shape.zz), kept_bits);
}
