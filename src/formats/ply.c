#include "formats/ply.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/ply_header.h"
#include "model/image.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LARGEST_VALUE = 1e12;

typedef struct {
  const char *path;
  PlyHeader header;
  const unsigned char *at, *end;
  int line; // in a text file
  const PlyElement *element;
  int64_t item;
  int channels[PLY_MAX_PROPERTIES]; // of each vertex property; -1 if we have no use for it
  double *positions_m;
  Error *error;
} Reader;

static bool reject_here(const Reader *reader, const char *name, const char *problem) {
  char line[16] = "";
  if (reader->header.encoding == PLY_TEXT) snprintf(line, sizeof line, ":%d", reader->line);
  return REJECT(reader->error, "%s%s: %s %lld of %lld: %s %s", reader->path, line,
                reader->element->name, (long long)reader->item + 1,
                (long long)reader->element->count, name, problem);
}

static void skip_space(Reader *reader) {
  for (; reader->at < reader->end && isspace(*reader->at); reader->at++)
    reader->line +=
        *reader->at == '\n' ||
        (*reader->at == '\r' && (reader->at + 1 == reader->end || reader->at[1] != '\n'));
}

static bool read_text_number(Reader *reader, const char *name, double *number) {
  char word[400], *end;
  size_t length = 0;
  while (reader->at < reader->end && !isspace(*reader->at) && length < sizeof word - 1)
    word[length++] = (char)*reader->at++;
  word[length] = '\0';
  *number = strtod(word, &end);
  if (end == word + length) return true;
  char problem[160];
  snprintf(problem, sizeof problem, "is '%.40s', which is not a number%s", word,
           strchr(word, ',') ? "; write decimals with a point, and separate values with spaces"
                             : "");
  return reject_here(reader, name, problem);
}

static double decode(const unsigned char *bytes, PlyType type, bool big_endian) {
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
  if (type.is_float) return type.bytes == 4 ? value.single : value.full;
  return type.is_signed ? (double)((int64_t)(value.bits << spare) >> spare) : (double)value.bits;
}

static inline bool read_number(Reader *reader, const char *name, PlyType type, double *number) {
  const bool text = reader->header.encoding == PLY_TEXT;
  if (text) skip_space(reader);
  if (reader->end - reader->at < (text ? 1 : type.bytes))
    return reject_here(reader, name, "is missing: the file is shorter than its header says");
  if (text) return read_text_number(reader, name, number);
  *number = decode(reader->at, type, reader->header.encoding == PLY_BIG_ENDIAN);
  reader->at += type.bytes;
  return true;
}

static bool skip_list(Reader *reader, const PlyProperty *property) {
  double count = 0, unused;
  if (!read_number(reader, property->name, property->list_count_type, &count)) return false;
  if (!(count >= 0 && count <= (double)(reader->end - reader->at)))
    return reject_here(reader, property->name, "is a list whose length does not fit in the file");
  for (int64_t item = 0; item < (int64_t)count; item++)
    if (!read_number(reader, property->name, property->type, &unused)) return false;
  return true;
}

// Colours in whole numbers are sRGB codes; in floats they are linear.
static double linear_colour(double value, int channel, PlyType type) {
  if (type.is_float) return value;
  value /= type.bytes == 2 ? 65535 : 255;
  return channel == CHANNEL_ALPHA ? value : srgb_decode(value);
}

static bool store_value(Reader *reader, const PlyProperty *property, int channel, double value,
                        Particles *particles) {
  const uint32_t never_negative =
      CHANNEL_BIT(CHANNEL_RADIUS) | CHANNEL_BIT(CHANNEL_DENSITY) | COLOUR_CHANNELS;
  if (!(fabs(value) <= LARGEST_VALUE))
    return reject_here(reader, property->name,
                       isnan(value)   ? "is NaN"
                       : isinf(value) ? "is infinite"
                                      : "is beyond the limit of 1e12");
  if (value < 0 && CHANNEL_BIT(channel) & never_negative)
    return reject_here(reader, property->name, "is negative");
  if (CHANNEL_BIT(channel) & COLOUR_CHANNELS) value = linear_colour(value, channel, property->type);
  if (channel <= CHANNEL_Z)
    reader->positions_m[3 * reader->item + channel] = value;
  else
    particles->values[channel][reader->item] = (float)value;
  return true;
}

// Reads past every item of an element; into `particles` unless that is NULL.
static bool read_element(Reader *reader, const PlyElement *element, Particles *particles) {
  const PlyProperty *properties = reader->header.properties + element->first_property;
  reader->element = element;
  for (reader->item = 0; element->property_count && reader->item < element->count; reader->item++) {
    if (reader->item % 65536 == 0 && interrupted(reader->error)) return false;
    for (int index = 0; index < element->property_count; index++) {
      const PlyProperty *property = &properties[index];
      const int channel = particles ? reader->channels[index] : -1;
      double value = 0;
      if (property->list_count_type.bytes
              ? !skip_list(reader, property)
              : !read_number(reader, property->name, property->type, &value))
        return false;
      if (channel >= 0 && !store_value(reader, property, channel, value, particles)) return false;
    }
  }
  return true;
}

// A channel's names, the preferred one first.
static const char *const CHANNEL_NAMES[CHANNEL_COUNT][3] = {{"x"},
                                                            {"y"},
                                                            {"z"},
                                                            {"radius", "pscale"},
                                                            {"shape_xx"},
                                                            {"shape_yx"},
                                                            {"shape_yy"},
                                                            {"shape_zx"},
                                                            {"shape_zy"},
                                                            {"shape_zz"},
                                                            {"density"},
                                                            {"temperature"},
                                                            {"vx"},
                                                            {"vy"},
                                                            {"vz"},
                                                            {"red", "diffuse_red", "r"},
                                                            {"green", "diffuse_green", "g"},
                                                            {"blue", "diffuse_blue", "b"},
                                                            {"alpha"},
                                                            {"age"},
                                                            {"spent"},
                                                            {"id"}};

static bool match_channels(Reader *reader, const PlyElement *vertices, uint32_t *present) {
  const PlyProperty *properties = reader->header.properties + vertices->first_property;
  memset(reader->channels, -1, sizeof reader->channels);
  for (int channel = 0; channel < CHANNEL_COUNT; channel++)
    for (int alias = 0;
         alias < 3 && CHANNEL_NAMES[channel][alias] && !(*present & CHANNEL_BIT(channel)); alias++)
      for (int index = 0; index < vertices->property_count; index++) {
        if (properties[index].list_count_type.bytes ||
            strcmp(properties[index].name, CHANNEL_NAMES[channel][alias]) != 0)
          continue;
        if (*present & CHANNEL_BIT(channel))
          return REJECT(reader->error, "%s:%d: the property '%s' is repeated", reader->path,
                        vertices->line, properties[index].name);
        reader->channels[index] = channel;
        *present |= CHANNEL_BIT(channel);
      }
  const uint32_t missing =
      (POSITION_CHANNELS | (*present & SHAPE_CHANNELS ? SHAPE_CHANNELS : 0)) & ~*present;
  return !missing || REJECT(reader->error, "%s:%d: the vertices have no property '%s'",
                            reader->path, vertices->line, CHANNEL_NAMES[__builtin_ctz(missing)][0]);
}

// Refuses a count that the file cannot hold before any memory is spent on it.
static bool check_count(const Reader *reader, const PlyElement *element, bool vertices) {
  double least_bytes = 0;
  for (int index = 0; index < element->property_count; index++) {
    const PlyProperty *property = &reader->header.properties[element->first_property + index];
    const PlyType first =
        property->list_count_type.bytes ? property->list_count_type : property->type;
    least_bytes += reader->header.encoding == PLY_TEXT ? 2 : first.bytes;
  }
  const double bytes = (double)(reader->end - reader->at);
  if (vertices && element->count > MAX_PARTICLES)
    return REJECT(reader->error, "%s:%d: %lld vertices are more than the limit of %d", reader->path,
                  element->line, (long long)element->count, MAX_PARTICLES);
  return (double)element->count * least_bytes <= bytes + 1 ||
         REJECT(reader->error,
                "%s:%d: the file is shorter than its header says: %lld of '%s' do not fit in %.0f "
                "bytes",
                reader->path, element->line, (long long)element->count, element->name, bytes);
}

// The origin is the point of the bounding box nearest the world's, so a cloud there is untouched.
static void store_positions(const double *positions_m, Particles *particles) {
  for (size_t axis = 0; axis < 3 && particles->count; axis++) {
    double low = INFINITY, high = -INFINITY;
    for (size_t at = axis; at < 3 * (size_t)particles->count; at += 3) {
      low = positions_m[at] < low ? positions_m[at] : low;
      high = positions_m[at] > high ? positions_m[at] : high;
    }
    particles->origin_m[axis] = fmin(fmax(0, low), high);
    for (size_t index = 0; index < (size_t)particles->count; index++)
      particles->values[axis][index] =
          (float)(positions_m[3 * index + axis] - particles->origin_m[axis]);
  }
}

static bool read_vertices(Reader *reader, const PlyElement *element, Particles *particles) {
  uint32_t present = 0;
  if (!match_channels(reader, element, &present)) return false;
  *particles = particles_describe((int)element->count, present);
  reader->positions_m = memory_zeroed((size_t)element->count, sizeof(double[3]), reader->error);
  if (!reader->positions_m || !particles_allocate(particles, reader->error) ||
      !read_element(reader, element, particles))
    return false;
  store_positions(reader->positions_m, particles);
  return true;
}

static bool read_body(Reader *reader, Particles *particles) {
  for (int index = 0; index < reader->header.element_count; index++) {
    const PlyElement *element = &reader->header.elements[index];
    const bool vertices = strcmp(element->name, "vertex") == 0;
    if (vertices && reader->positions_m)
      return REJECT(reader->error, "%s:%d: a second vertex element", reader->path, element->line);
    if (!check_count(reader, element, vertices) ||
        !(vertices ? read_vertices(reader, element, particles)
                   : read_element(reader, element, NULL)))
      return false;
  }
  if (!reader->positions_m)
    return REJECT(reader->error, "%s:%d: the header has no 'element vertex'", reader->path,
                  reader->header.lines);
  skip_space(reader);
  return reader->at == reader->end ||
         (reader->end - reader->at == 1 && (*reader->at == 0 || *reader->at == 0x1a)) ||
         REJECT(reader->error,
                "%s:%d: the file is longer than its header says: %td bytes are left over",
                reader->path,
                reader->header.encoding == PLY_TEXT ? reader->line : reader->header.lines,
                reader->end - reader->at);
}

bool ply_read(const char *path, Particles *particles, Error *error) {
  *particles = (Particles){0};
  Mapping file;
  if (!file_map(path, &file, error)) return false;
  Reader *reader = memory_zeroed(1, sizeof *reader, error);
  bool ok = reader && ply_read_header(path, &file, &reader->header, error);
  if (ok) {
    reader->path = path;
    reader->error = error;
    reader->at = file.bytes + reader->header.data_offset;
    reader->end = file.bytes + file.size;
    reader->line = reader->header.lines + 1;
    ok = read_body(reader, particles);
    free(reader->positions_m);
  }
  free(reader);
  file_unmap(&file);
  if (!ok) {
    free(particles->values[CHANNEL_X]);
    *particles = (Particles){0};
  }
  return ok;
}
