#include "formats/ply.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/ply_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  int count, most;
  int (*vertices)[3];
} PlyFaces;

typedef struct {
  const char *path;
  PlyHeader header;
  const unsigned char *at, *end;
  int line; // in a text file
  const PlyElement *element;
  int64_t item;
  int meanings[PLY_MAX_PROPERTIES]; // of each vertex property
  Columns *columns;
  PlyFaces *faces; // NULL unless they are wanted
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

static inline bool read_number(Reader *reader, const char *name, NumberType type, double *number) {
  const bool text = reader->header.encoding == PLY_TEXT;
  if (text) skip_space(reader);
  if (reader->end - reader->at < (text ? 1 : type.bytes))
    return reject_here(reader, name, "is missing: the file is shorter than its header says");
  if (text) return read_text_number(reader, name, number);
  *number = number_decode(reader->at, type, reader->header.encoding == PLY_BIG_ENDIAN);
  reader->at += type.bytes;
  return true;
}

static bool add_triangle(Reader *reader, const double corners[3]) {
  PlyFaces *faces = reader->faces;
  if (faces->count == faces->most)
    return REJECT(reader->error, "%s: more than the limit of %d triangles", reader->path,
                  faces->most);
  if (!(faces->count & (faces->count - 1))) {
    void *larger =
        reallocarray(faces->vertices, 2 * (size_t)faces->count + 1, sizeof *faces->vertices);
    if (!larger) return FAIL(reader->error, "out of memory");
    faces->vertices = larger;
  }
  for (int corner = 0; corner < 3; corner++)
    faces->vertices[faces->count][corner] = corners[corner] >= 0 && corners[corner] < MAX_PARTICLES
                                                ? (int)corners[corner]
                                                : MAX_PARTICLES;
  faces->count++;
  return true;
}

// A face's list becomes a fan of triangles; any other is passed over.
static bool read_list(Reader *reader, const PlyProperty *property) {
  const bool face = reader->faces && strcmp(reader->element->name, "face") == 0 &&
                    text_choice("vertex_indices|vertex_index", property->name) >= 0;
  double count = 0, corners[3] = {0};
  if (!read_number(reader, property->name, property->list_count_type, &count)) return false;
  if (!(count >= 0 && count <= (double)(reader->end - reader->at)))
    return reject_here(reader, property->name, "is a list whose length does not fit in the file");
  for (int64_t item = 0; item < (int64_t)count; item++) {
    corners[1] = corners[2];
    if (!read_number(reader, property->name, property->type, &corners[item ? 2 : 0]) ||
        (face && item >= 2 && !add_triangle(reader, corners)))
      return false;
  }
  return true;
}

static bool read_element(Reader *reader, const PlyElement *element, bool vertices) {
  const PlyProperty *properties = reader->header.properties + element->first_property;
  reader->element = element;
  for (reader->item = 0; element->property_count && reader->item < element->count; reader->item++) {
    if (reader->item % 65536 == 0 && interrupted(reader->error)) return false;
    for (int index = 0; index < element->property_count; index++) {
      const PlyProperty *property = &properties[index];
      double value = 0;
      if (property->list_count_type.bytes
              ? !read_list(reader, property)
              : !read_number(reader, property->name, property->type, &value))
        return false;
      const char *problem = vertices ? columns_store(reader->columns, reader->meanings[index],
                                                     (int)reader->item, value, property->type)
                                     : NULL;
      if (problem) return reject_here(reader, property->name, problem);
    }
  }
  return true;
}

// Refuses a count that the file cannot hold before any memory is spent on it.
static bool check_count(const Reader *reader, const PlyElement *element, bool vertices) {
  double least_bytes = 0;
  for (int index = 0; index < element->property_count; index++) {
    const PlyProperty *property = &reader->header.properties[element->first_property + index];
    const NumberType first =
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

static bool read_vertices(Reader *reader, const PlyElement *element) {
  const PlyProperty *properties = reader->header.properties + element->first_property;
  const char *names[PLY_MAX_PROPERTIES];
  for (int index = 0; index < element->property_count; index++)
    names[index] = properties[index].list_count_type.bytes ? "" : properties[index].name;
  char place[PATH_CAPACITY + 16];
  snprintf(place, sizeof place, "%s:%d", reader->path, element->line);
  return columns_match(reader->columns, names, element->property_count, reader->meanings, place,
                       "property", reader->error) &&
         columns_allocate(reader->columns, (int)element->count, reader->error) &&
         read_element(reader, element, true);
}

static bool read_body(Reader *reader) {
  for (int index = 0; index < reader->header.element_count; index++) {
    const PlyElement *element = &reader->header.elements[index];
    const bool vertices = strcmp(element->name, "vertex") == 0;
    if (vertices && reader->columns->positions_m)
      return REJECT(reader->error, "%s:%d: a second vertex element", reader->path, element->line);
    if (!check_count(reader, element, vertices) ||
        !(vertices ? read_vertices(reader, element) : read_element(reader, element, false)))
      return false;
  }
  if (!reader->columns->positions_m)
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

static bool parse(const char *path, const Mapping *file, Columns *columns, PlyFaces *faces,
                  Error *error) {
  Reader *reader = memory_zeroed(1, sizeof *reader, error);
  bool ok = reader && ply_read_header(path, file, &reader->header, error);
  if (ok) {
    reader->path = path;
    reader->error = error;
    reader->columns = columns;
    reader->faces = faces;
    reader->at = file->bytes + reader->header.data_offset;
    reader->end = file->bytes + file->size;
    reader->line = reader->header.lines + 1;
    memcpy(columns->layer_notes, reader->header.layer_notes, sizeof columns->layer_notes);
    ok = read_body(reader);
  }
  free(reader);
  return ok;
}

bool ply_parse(const char *path, const Mapping *file, Columns *columns, Error *error) {
  return parse(path, file, columns, NULL, error);
}

bool ply_read_triangles(const char *path, float **corners, int *count, int most, Error *error) {
  Mapping file;
  Columns columns = {0};
  PlyFaces faces = {.most = most};
  bool ok = file_map(path, &file, error) && parse(path, &file, &columns, &faces, error);
  *corners = ok ? memory_zeroed((size_t)faces.count, sizeof(float[9]), error) : NULL;
  ok = *corners != NULL;
  for (size_t corner = 0; ok && corner < 3 * (size_t)faces.count; corner++) {
    const int vertex = faces.vertices[corner / 3][corner % 3];
    ok = vertex < columns.particles.count ||
         REJECT(error, "%s: a face names a vertex that is not among the file's %d", path,
                columns.particles.count);
    for (int axis = 0; ok && axis < 3; axis++)
      (*corners)[3 * corner + axis] = (float)columns.positions_m[vertex][axis];
  }
  *count = ok ? faces.count : 0;
  if (!ok) free(*corners);
  if (!ok) *corners = NULL;
  free(faces.vertices);
  columns_release(&columns);
  file_unmap(&file);
  return ok;
}
