#include "formats/ply_header.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_HEADER_BYTES = 1 << 20, LINE_WORDS = 6 };

typedef struct {
  char words[LINE_WORDS][PLY_NAME_CAPACITY];
  int count;
} Words;

// Splits the line at `*offset` into lower-case words, and stops at its ending.
static Words read_words(const Mapping *file, size_t *offset) {
  Words line = {0};
  int length = 0;
  for (; *offset < file->size && *offset < MAX_HEADER_BYTES; ++*offset) {
    const int letter = file->bytes[*offset];
    if (letter == '\n' || letter == '\r') break;
    if (isspace(letter)) {
      length = 0;
      continue;
    }
    line.count += length == 0;
    if (line.count <= LINE_WORDS && length < PLY_NAME_CAPACITY - 1)
      line.words[line.count - 1][length] = (char)tolower(letter);
    length++;
  }
  return line;
}

static NumberType find_type(const char *name) {
  static const struct {
    const char *old_name, *name;
    NumberType type;
  } types[] = {{"char", "int8", {1, false, true}},    {"uchar", "uint8", {1, false, false}},
               {"short", "int16", {2, false, true}},  {"ushort", "uint16", {2, false, false}},
               {"int", "int32", {4, false, true}},    {"uint", "uint32", {4, false, false}},
               {"long", "int64", {8, false, true}},   {"ulong", "uint64", {8, false, false}},
               {"float", "float32", {4, true, true}}, {"double", "float64", {8, true, true}}};
  for (int index = 0; index < COUNT_OF(types); index++)
    if (strcmp(name, types[index].name) == 0 || strcmp(name, types[index].old_name) == 0)
      return types[index].type;
  return (NumberType){0};
}

// These return what is wrong with the line, or NULL.
static const char *add_element(PlyHeader *header, const Words *line) {
  double count;
  if (line->count != 3 || !text_to_number(line->words[2], &count) || count < 0 || count > 1e18 ||
      count != (double)(int64_t)count)
    return "expected 'element NAME COUNT', with a whole number that is not negative";
  if (header->element_count == PLY_MAX_ELEMENTS) return "more than the limit of 64 elements";
  PlyElement *element = &header->elements[header->element_count++];
  *element = (PlyElement){
      .count = (int64_t)count, .line = header->lines, .first_property = header->property_count};
  memcpy(element->name, line->words[1], PLY_NAME_CAPACITY);
  return NULL;
}

static const char *add_property(PlyHeader *header, const Words *line) {
  const bool is_list = strcmp(line->words[1], "list") == 0;
  if (!header->element_count) return "a property comes before any element";
  if (line->count < (is_list ? 5 : 3))
    return "expected 'property TYPE NAME' or 'property list TYPE TYPE NAME'";
  if (header->property_count == PLY_MAX_PROPERTIES) return "more than the limit of 1024 properties";
  PlyProperty *property = &header->properties[header->property_count++];
  header->elements[header->element_count - 1].property_count++;
  property->type = find_type(line->words[is_list ? 3 : 1]);
  if (is_list) property->list_count_type = find_type(line->words[2]);
  // A name with spaces, as CloudCompare writes, is not one of ours.
  if (line->count == (is_list ? 5 : 3))
    memcpy(property->name, line->words[line->count - 1], PLY_NAME_CAPACITY);
  return !property->type.bytes || (is_list && !property->list_count_type.bytes)
             ? "unknown property type"
             : NULL;
}

// comment brazier_layer INDEX CHANNEL_BITS DETAIL, as an export writes it.
static void add_layer_note(PlyHeader *header, const Words *line) {
  const char *index_text = line->words[2], *bits_text = line->words[3];
  int index, bits;
  double detail_m;
  if (text_read_count(&index_text, 0, MAX_LAYERS - 1, &index) &&
      text_read_count(&bits_text, 0, CHANNEL_SPAN(0, CHANNEL_COUNT - 1), &bits) &&
      text_to_number(line->words[4], &detail_m) && detail_m >= 0 && detail_m < 1e6)
    header->layer_notes[index] = (LayerNote){(uint32_t)bits, (float)detail_m};
}

static const char *add_line(PlyHeader *header, const Words *line) {
  const char *keyword = line->words[0], *second = line->words[1];
  if (strcmp(keyword, "element") == 0) return add_element(header, line);
  if (strcmp(keyword, "property") == 0) return add_property(header, line);
  if (strcmp(keyword, "format") == 0) {
    header->encoding = strcmp(second, "ascii") == 0                  ? PLY_TEXT
                       : strcmp(second, "binary_little_endian") == 0 ? PLY_LITTLE_ENDIAN
                       : strcmp(second, "binary_big_endian") == 0    ? PLY_BIG_ENDIAN
                                                                     : PLY_UNSTATED;
    return header->encoding ? NULL
                            : "the format must be ascii, binary_little_endian or binary_big_endian";
  }
  if (strcmp(second, "brazier_layer") == 0) add_layer_note(header, line);
  const bool remark =
      !line->count || strncmp(keyword, "comment", 7) == 0 || strcmp(keyword, "obj_info") == 0;
  return remark ? NULL : "expected format, comment, element, property or end_header";
}

bool ply_read_header(const char *path, const Mapping *file, PlyHeader *header, Error *error) {
  size_t offset = file->size >= 3 && memcmp(file->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  bool begun = false, bare_returns = false;
  for (header->lines = 1;; header->lines++) {
    const Words line = read_words(file, &offset);
    const bool at_end = offset == file->size || offset == MAX_HEADER_BYTES;
    // Binary data may start with a line feed, so the first line decides what ends a line.
    const bool pair = offset + 1 < file->size && memcmp(file->bytes + offset, "\r\n", 2) == 0;
    if (header->lines == 1) bare_returns = !at_end && file->bytes[offset] == '\r' && !pair;
    offset += at_end ? 0 : pair && !bare_returns ? 2 : 1;

    const char *problem = NULL;
    if (!begun && (line.count || at_end)) {
      begun = strcmp(line.words[0], "ply") == 0;
      if (!begun) problem = "not a PLY file: it must start with 'ply', in ASCII or UTF-8";
    } else if (strcmp(line.words[0], "end_header") == 0) {
      header->data_offset = offset;
      if (header->encoding) return true;
      problem = "the header has no format line";
    } else {
      problem = at_end || offset > MAX_HEADER_BYTES ? "the header has no end_header"
                                                    : add_line(header, &line);
    }
    if (problem) return REJECT(error, "%s:%d: %s", path, header->lines, problem);
  }
}
