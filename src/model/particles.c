#include "model/particles.h"

#include "base/memory.h"

#include <math.h>

Particles particles_describe(int count, uint32_t present) {
  Particles particles = {.count = count, .present = present | POSITION_CHANNELS};
  particles.uniform[CHANNEL_DENSITY] = 1;
  particles.uniform[CHANNEL_AGE] = 1e9f;
  particles.uniform[CHANNEL_TEMPERATURE] = 1600;
  for (int channel = CHANNEL_RED; channel <= CHANNEL_ALPHA; channel++)
    particles.uniform[channel] = 1;
  return particles;
}

size_t particles_stride(int count) { return round_up((size_t)count, 16); }

size_t particles_bytes(const Particles *particles) {
  return particles_stride(particles->count) * sizeof(float) *
         (size_t)__builtin_popcount(particles->present);
}

void particles_attach(Particles *particles, float *block) {
  for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
    const bool present = block && particles->present & CHANNEL_BIT(channel);
    particles->values[channel] = present ? block : NULL;
    if (present) block += particles_stride(particles->count);
  }
}

bool particles_allocate(Particles *particles, Error *error) {
  float *block = memory_zeroed(particles_bytes(particles), 1, error);
  particles_attach(particles, block);
  particles->on_device = false;
  return block != NULL;
}

void particles_range(const Particles *particles, Channel channel, double range[2]) {
  const float *values = particles->values[channel];
  float lowest = INFINITY, highest = -INFINITY;
  for (int index = 0; index < particles->count; index++) {
    const float value = values ? values[index] : particles->uniform[channel];
    lowest = value < lowest ? value : lowest;
    highest = value > highest ? value : highest;
  }
  const double offset = channel <= CHANNEL_Z ? particles->origin_m[channel] : 0;
  range[0] = lowest + offset;
  range[1] = highest + offset;
}
