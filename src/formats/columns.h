// What the readers of particle files share: which column means what, and checking its values.
#pragma once
#include "model/image.h"
#include "model/particles.h"
#include "model/settings.h"

#include <math.h>

// A column means a Channel or one of these.
enum { COLUMN_UNUSED = -1, COLUMN_LAYER = CHANNEL_COUNT, COLUMN_COUNT };

// How a file's axes lie, in the order of PRT's numbers.
typedef enum { AXES_UNSTATED, AXES_Y_UP, AXES_Z_UP, AXES_LEFT_Y_UP, AXES_LEFT_Z_UP } Axes;

typedef struct {
  int bytes; // 0 for no type
  bool is_float, is_signed;
} NumberType;

// What an export says of one of its layers. Its other channels are the same for all its particles.
typedef struct {
  uint32_t present;
  float detail_m;
} LayerNote;

// Starts zeroed but for `size_known`.
typedef struct {
  bool size_known;   // whether the user has said what a column called `size` measures
  bool in_diameters; // the radius came from a column called so
  bool has_layers;
  Particles particles; // but for their positions
  double (*positions_m)[3];
  float *layers;
  double unit_m; // 0 if the file does not say
  Axes axes;
  LayerNote layer_notes[MAX_LAYERS];
} Columns;

// The name that a PLY gives a column.
const char *column_name(int meaning);
// That name, for one such as `Position[0]` or `Cd.r`; empty for one of no use.
const char *column_usual_name(const char *name);

// Gives each name its meaning. Errors begin with `place`, and call a column `noun`.
bool columns_match(Columns *columns, const char *const *names, int count, int *meanings,
                   const char *place, const char *noun, Error *error);
bool columns_allocate(Columns *columns, int particle_count, Error *error);
void columns_release(Columns *columns);

// Colours in whole numbers are sRGB codes; in floats they are linear.
static inline double linear_colour(double value, int channel, NumberType type) {
  if (type.is_float) return value;
  value /= type.bytes == 2 ? 65535 : 255;
  return channel == CHANNEL_ALPHA ? value : srgb_decode(value);
}

// Returns what is wrong with the value, or NULL.
static inline const char *columns_store(Columns *columns, int meaning, int item, double value,
                                        NumberType type) {
  const uint32_t never_negative =
      CHANNEL_BIT(CHANNEL_RADIUS) | CHANNEL_BIT(CHANNEL_DENSITY) | COLOUR_CHANNELS;
  if (meaning == COLUMN_UNUSED) return NULL;
  if (!(fabs(value) <= 1e12))
    return isnan(value) ? "is NaN" : isinf(value) ? "is infinite" : "is beyond the limit of 1e12";
  if (value < 0 && CHANNEL_BIT(meaning) & never_negative) return "is negative";
  if (CHANNEL_BIT(meaning) & COLOUR_CHANNELS) value = linear_colour(value, meaning, type);
  if (meaning <= CHANNEL_Z)
    columns->positions_m[item][meaning] = value;
  else
    (meaning == COLUMN_LAYER ? columns->layers : columns->particles.values[meaning])[item] =
        (float)value;
  return NULL;
}

// One of the six numbers of a particle's shape, even if it is round.
static inline float particle_shape(const Particles *particles, int entry, int item) {
  if (particles->values[CHANNEL_SHAPE_XX]) return particles->values[CHANNEL_SHAPE_XX + entry][item];
  return entry == 0 || entry == 2 || entry == 5 ? particle_value(particles, CHANNEL_RADIUS, item)
                                                : 0;
}

static inline double number_decode(const unsigned char *bytes, NumberType type, bool big_endian) {
  union {
    uint64_t bits;
    float single;
    double full;
  } value = {0};
  if (type.bytes == 4)
    memcpy(&value, bytes, 4); // the usual size, which the compiler makes one load
  else
    memcpy(&value, bytes, (size_t)type.bytes);
  const int spare = 64 - 8 * type.bytes;
  if (big_endian) value.bits = __builtin_bswap64(value.bits) >> spare;
  if (!type.is_float)
    return type.is_signed ? (double)((int64_t)(value.bits << spare) >> spare) : (double)value.bits;
  if (type.bytes > 2) return type.bytes == 4 ? value.single : value.full;
  const int exponent = (int)(value.bits >> 10 & 31), fraction = (int)(value.bits & 1023);
  const double size = exponent == 31 ? INFINITY
                      : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                     : ldexp(fraction, -24);
  return value.bits >> 15 ? -size : size;
}
