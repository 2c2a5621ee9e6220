// One layer's particles at one instant, as named, optional channels.
#pragma once
#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MAX_PARTICLES = 100000000 };
// Fuel is born this cool, and glows blue until it is hot enough for soot.
#define FRESH_K 500.0f

// The order is part of the cache format: add new channels at the end.
typedef enum {
  CHANNEL_X, // metres from the layer's origin
  CHANNEL_Y,
  CHANNEL_Z,
  CHANNEL_RADIUS,
  // In place of a radius: the lower triangle of the matrix that takes the unit ball to the
  // stretched sphere, in metres.
  CHANNEL_SHAPE_XX,
  CHANNEL_SHAPE_YX,
  CHANNEL_SHAPE_YY,
  CHANNEL_SHAPE_ZX,
  CHANNEL_SHAPE_ZY,
  CHANNEL_SHAPE_ZZ,
  CHANNEL_DENSITY,
  CHANNEL_TEMPERATURE, // kelvin
  CHANNEL_VX,          // metres per second
  CHANNEL_VY,
  CHANNEL_VZ,
  CHANNEL_RED, // linear
  CHANNEL_GREEN,
  CHANNEL_BLUE,
  CHANNEL_ALPHA,
  CHANNEL_AGE,   // seconds
  CHANNEL_SPENT, // the share of its life that has passed
  CHANNEL_ID,    // any number that stays with the particle
  CHANNEL_COUNT
} Channel;

#define CHANNEL_BIT(channel) (1u << (channel))
#define CHANNEL_SPAN(first, last) ((2u << (last)) - (1u << (first)))
#define POSITION_CHANNELS CHANNEL_SPAN(CHANNEL_X, CHANNEL_Z)
#define SHAPE_CHANNELS CHANNEL_SPAN(CHANNEL_SHAPE_XX, CHANNEL_SHAPE_ZZ)
#define VELOCITY_CHANNELS CHANNEL_SPAN(CHANNEL_VX, CHANNEL_VZ)
#define COLOUR_CHANNELS CHANNEL_SPAN(CHANNEL_RED, CHANNEL_ALPHA)

typedef struct {
  int count;
  uint32_t present;             // a bit per channel
  float *values[CHANNEL_COUNT]; // NULL if absent. One block, which starts at CHANNEL_X.
  float uniform[CHANNEL_COUNT]; // what an absent channel stands for
  double origin_m[3];           // keeps floats precise far from the world's origin
  float detail_m; // the finest structure that a simulation resolves; 0 if that varies by particle
  bool on_device; // the block belongs to a Device, not to free()
} Particles;

// Sets the count and channels, and the usual stand-ins for absent ones. Allocates nothing.
Particles particles_describe(int count, uint32_t present);
// Channels are padded to whole vectors.
size_t particles_stride(int count);
size_t particles_bytes(const Particles *particles);
// Points the channels into a block of particles_bytes().
void particles_attach(Particles *particles, float *block);
// Attaches a block of zeroed host memory.
bool particles_allocate(Particles *particles, Error *error);
// The range of one channel in host memory; inverted if there are no particles.
void particles_range(const Particles *particles, Channel channel, double range[2]);

static inline float particle_value(const Particles *particles, int channel, int item) {
  return particles->values[channel] ? particles->values[channel][item]
                                    : particles->uniform[channel];
}

// Whether there are some, and they have neither radii nor shapes of their own.
static inline bool particles_lack_sizes(const Particles *particles) {
  return particles->count && !(particles->present & (CHANNEL_BIT(CHANNEL_RADIUS) | SHAPE_CHANNELS));
}
