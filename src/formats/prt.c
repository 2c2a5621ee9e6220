#include "formats/prt.h"

#include "base/memory.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { FIXED_HEADER_BYTES = 56, CHANNEL_BYTES = 44, NAME_BYTES = 32, MAX_FIELDS = 1024 };
enum { MOST_INFLATION = 1032, MOST_PARTICLE_BYTES = 1 << 16 };

static const NumberType TYPES[] = {{2, false, true},  {4, false, true},  {8, false, true},
                                   {2, true, true},   {4, true, true},   {8, true, true},
                                   {2, false, false}, {4, false, false}, {8, false, false},
                                   {1, false, true},  {1, false, false}};

// A field is one number of a particle.
typedef struct {
  int count, meanings[MAX_FIELDS];
  const char *names[MAX_FIELDS];
  NumberType types[MAX_FIELDS];
  size_t offsets[MAX_FIELDS], particle_bytes;
} Fields;

static size_t word_at(const unsigned char *bytes) {
  return (size_t)number_decode(bytes, (NumberType){4, false, false}, false);
}

// The value of a file-wide `Meta` chunk if it has this name, or else 0.
static double meta_value(const unsigned char *data, size_t size, const char *name) {
  const size_t start = strlen(name) + 2; // after an empty channel's name
  if (size < start + 4 || *data || memcmp(data + 1, name, start - 1) != 0) return 0;
  const size_t type = word_at(data + start);
  return type < COUNT_OF(TYPES) && size >= start + 4 + (size_t)TYPES[type].bytes
             ? number_decode(data + start + 4, TYPES[type], false)
             : 0;
}

static void read_chunks(const unsigned char *bytes, size_t header_bytes, Columns *columns) {
  for (size_t at = FIXED_HEADER_BYTES, size; at + 8 <= header_bytes; at += 8 + size) {
    size = word_at(bytes + at + 4);
    if (size > header_bytes - at - 8 || memcmp(bytes + at, "Meta", 4) != 0) continue;
    const double unit_m = meta_value(bytes + at + 8, size, "LengthUnitInMeters");
    const double axes = meta_value(bytes + at + 8, size, "CoordSys");
    if (unit_m >= 1e-9 && unit_m <= 1e9) columns->unit_m = unit_m;
    if (axes >= AXES_Y_UP && axes <= AXES_LEFT_Z_UP) columns->axes = (Axes)axes;
  }
}

static bool add_channel(const unsigned char *bytes, Fields *fields) {
  const size_t type = word_at(bytes + NAME_BYTES), arity = word_at(bytes + NAME_BYTES + 4),
               offset = word_at(bytes + NAME_BYTES + 8);
  if (type >= COUNT_OF(TYPES)) return false;
  const size_t size = (size_t)TYPES[type].bytes, end = offset + arity * size;
  if (end > fields->particle_bytes) fields->particle_bytes = end;
  for (size_t part = 0; part < arity && part < 3; part++) {
    if (fields->count == MAX_FIELDS) return false;
    char name[NAME_BYTES + 32];
    snprintf(name, sizeof name, arity > 1 ? "%.32s%zu" : "%.32s", bytes, part);
    fields->names[fields->count] = column_usual_name(name);
    fields->types[fields->count] = TYPES[type];
    fields->offsets[fields->count++] = offset + part * size;
  }
  return end <= MOST_PARTICLE_BYTES;
}

// Leaves `rest` at the compressed particles.
static bool read_header(Mapping *rest, Fields *fields, Columns *columns) {
  const size_t header_bytes = word_at(rest->bytes + 8);
  if (header_bytes < FIXED_HEADER_BYTES || header_bytes + 12 > rest->size) return false;
  read_chunks(rest->bytes, header_bytes, columns);
  const size_t channels = word_at(rest->bytes + header_bytes + 4),
               each = word_at(rest->bytes + header_bytes + 8);
  *rest = (Mapping){rest->bytes + header_bytes + 12, rest->size - header_bytes - 12};
  for (size_t channel = 0; channel < channels; channel++) {
    if (each < CHANNEL_BYTES || each > rest->size || !add_channel(rest->bytes, fields))
      return false;
    *rest = (Mapping){rest->bytes + each, rest->size - each};
  }
  return true;
}

static bool store_particles(const char *path, const unsigned char *bytes, const Fields *fields,
                            Columns *columns, Error *error) {
  for (int item = 0; item < columns->particles.count; item++, bytes += fields->particle_bytes) {
    if (item % 65536 == 0 && interrupted(error)) return false;
    for (int field = 0; field < fields->count; field++) {
      const NumberType type = fields->types[field];
      const int meaning = fields->meanings[field];
      double value = number_decode(bytes + fields->offsets[field], type, false);
      // Krakatoa's own generators give negative colours.
      if (meaning >= CHANNEL_RED && meaning <= CHANNEL_BLUE && value < 0) value = 0;
      const char *problem = columns_store(columns, meaning, item, value, type);
      if (problem)
        return REJECT(error, "%s: particle %d of %d: %s %s", path, item + 1,
                      columns->particles.count, fields->names[field], problem);
    }
  }
  return true;
}

bool prt_parse(const char *path, const Mapping *file, Columns *columns, Error *error) {
  if (file->size < FIXED_HEADER_BYTES || memcmp(file->bytes, "\xc0PRT\r\n\x1a\n", 8) != 0)
    return REJECT(error, "%s: not a PRT file of version 1; PRT2 is not read", path);
  const double count = number_decode(file->bytes + 48, TYPES[2], false);
  if (count < 0) return REJECT(error, "%s: the program that wrote it did not finish", path);
  if (count > MAX_PARTICLES)
    return REJECT(error, "%s: %.0f particles are more than the limit of %d", path, count,
                  MAX_PARTICLES);
  Mapping rest = *file;
  Fields fields = {0};
  if (!read_header(&rest, &fields, columns))
    return REJECT(error, "%s: the header is damaged or cut short", path);
  if (!columns_match(columns, fields.names, fields.count, fields.meanings, path, "channel", error))
    return false;
  // Refuses a count that the file cannot hold before any memory is spent on it.
  const size_t size = (size_t)count * fields.particle_bytes;
  if (size / MOST_INFLATION > rest.size)
    return REJECT(error, "%s: the file is shorter than its header says", path);
  struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
  unsigned char *bytes = memory_zeroed(size, 1, error);
  const bool ok =
      bytes && (inflater || FAIL(error, "out of memory")) &&
      (!size ||
       libdeflate_zlib_decompress(inflater, rest.bytes, rest.size, bytes, size, NULL) ==
           LIBDEFLATE_SUCCESS ||
       REJECT(
           error,
           "%s: the particles are damaged or cut short, or are not the %.0f that the header says",
           path, count)) &&
      columns_allocate(columns, (int)count, error) &&
      store_particles(path, bytes, &fields, columns, error);
  free(bytes);
  libdeflate_free_decompressor(inflater);
  return ok;
}
