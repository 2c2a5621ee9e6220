#include "formats/scene_write.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/format.h"
#include "scene/binding.h"
#include "scene/catalogue.h"
#include "scene/values.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
  FILE *stream;
  const Scene *scene;
  const Parameter *const *tables; // ends in NULL
  const char *settings, *usual;   // the second holds the defaults
} Writer;

static void print_numbers(FILE *stream, const double *numbers, int count) {
  for (int index = 0; index < count; index++) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", numbers[index]);
    if (strtod(text, NULL) != numbers[index]) snprintf(text, sizeof text, "%.17g", numbers[index]);
    fprintf(stream, "%s%s", index ? ", " : count > 1 ? "[" : "", text);
  }
  fputs(count > 1 ? "]" : "", stream);
}

static void print_track(FILE *stream, const Track *track) {
  static const char *const eases[] = {"smooth", "linear", "step"};
  fprintf(stream, "{ease: %s, keys: {", eases[track->ease]);
  for (int key = 0; key < track->count; key++) {
    fputs(key ? ", " : "", stream);
    print_numbers(stream, &track->keys[key].time_s, 1);
    fputs(": ", stream);
    print_numbers(stream, track->keys[key].value, track->width);
  }
  fputs("}}", stream);
}

static void print_choices(FILE *stream, const char *names, unsigned chosen) {
  for (; chosen && *names; chosen >>= 1) {
    const int length = (int)strcspn(names, "|");
    if (chosen & 1) fprintf(stream, "%.*s%s", length, names, chosen > 1 ? ", " : "");
    names += length + (names[length] != 0);
  }
}

static void print_path(FILE *stream, const char *path) {
  char whole[2 * PATH_CAPACITY] = "";
  if (*path != '/' && getcwd(whole, PATH_CAPACITY)) text_append(whole, sizeof whole, "/");
  text_append(whole, sizeof whole, "%s", path);
  text_print_quoted(stream, whole);
}

static void print_value(FILE *stream, const Parameter *parameter, const void *field) {
  const int *integers = field;
  const bool real = parameter->type == PARAMETER_NUMBER || parameter->type == PARAMETER_VECTOR;
  if (parameter->flags & AUTOMATIC && (real ? isnan(*(const double *)field) : *integers == AUTO)) {
    fputs("auto", stream);
    return;
  }
  switch (parameter->type) {
  case PARAMETER_NUMBER:
  case PARAMETER_PAIR:
  case PARAMETER_VECTOR:
    print_numbers(stream, field, (int)(parameter_size(parameter) / sizeof(double)));
    break;
  case PARAMETER_INTEGER:
    fprintf(stream, "%d", *integers);
    break;
  case PARAMETER_SIZE:
    fprintf(stream, "[%d, %d]", integers[0], integers[1]);
    break;
  case PARAMETER_CHOICE:
    print_choices(stream, parameter->unit, 1u << *integers);
    break;
  case PARAMETER_PATH:
    print_path(stream, field);
    break;
  case PARAMETER_NAME:
    text_print_quoted(stream, field);
    break;
  case PARAMETER_RAMP:
    for (int stop = 0; stop < *integers; stop++) {
      fputs(stop ? ", " : "[", stream);
      print_numbers(stream, ((const Ramp *)field)->stops[stop], 4);
    }
    fputs("]", stream);
    break;
  case PARAMETER_BACKGROUND:
    if (*integers == BACKGROUND_TRANSPARENT)
      fputs("transparent", stream);
    else
      print_numbers(stream, ((const Background *)field)->colour, 3);
    break;
  case PARAMETER_CHOICES:
    fputs("[", stream);
    print_choices(stream, parameter->unit, (unsigned)*integers);
    fputs("]", stream);
  }
}

// A camera's file gives its keyframes again.
static const Track *track_of(const Writer *writer, const Parameter *parameter) {
  if (*writer->scene->camera.file &&
      text_choice("camera.eye|camera.look_at|camera.roll|camera.fov", parameter->key) >= 0)
    return NULL;
  return tracks_find(writer->scene->tracks, writer->settings + parameter->offset, 1);
}

// The files say which frames there are, and hold a loop already.
static bool is_written(const Writer *writer, const Parameter *parameter, const char *prefix,
                       size_t length) {
  return strncmp(parameter->key, prefix, length) == 0 &&
         text_choice("frames|output.loop", parameter->key) < 0 &&
         (!parameter->initial || track_of(writer, parameter) ||
          memcmp(writer->settings + parameter->offset, writer->usual + parameter->offset,
                 parameter_size(parameter)) != 0);
}

static const Parameter *first_written(const Writer *writer, const char *prefix, size_t length) {
  for (const Parameter *const *table = writer->tables; *table; table++)
    for (const Parameter *parameter = *table; parameter->key; parameter++)
      if (is_written(writer, parameter, prefix, length)) return parameter;
  return NULL;
}

// The keys that start with the first `length` letters of `prefix`.
static void print_group(const Writer *writer, const char *prefix, size_t length, int indent) {
  for (const Parameter *const *table = writer->tables; *table; table++)
    for (const Parameter *parameter = *table; parameter->key; parameter++) {
      if (!is_written(writer, parameter, prefix, length)) continue;
      const char *word = parameter->key + length;
      const size_t size = strcspn(word, ".");
      if (word[size] && first_written(writer, parameter->key, length + size + 1) != parameter)
        continue;
      fprintf(writer->stream, "%*s%.*s:%c", indent, "", (int)size, word, word[size] ? '\n' : ' ');
      if (word[size]) {
        print_group(writer, parameter->key, length + size + 1, indent + 2);
        continue;
      }
      if (track_of(writer, parameter))
        print_track(writer->stream, track_of(writer, parameter));
      else
        print_value(writer->stream, parameter, writer->settings + parameter->offset);
      fputc('\n', writer->stream);
    }
}

static bool print_settings(Writer writer, size_t size, int indent, Error *error) {
  char *usual = memory_zeroed(1, size, error);
  bool ok = usual != NULL;
  for (const Parameter *const *table = writer.tables; ok && *table; table++)
    ok = bind_defaults((Section[]){{*table, usual, NULL}, {0}}, NULL, error);
  writer.usual = usual;
  if (ok) print_group(&writer, "", 0, indent);
  free(usual);
  return ok;
}

bool scene_write_importing(const Scene *scene, const char *particles_name, FILE *stream,
                           Error *error) {
  fputs("# " SOFTWARE_MARK ": draws the exported particles. Each export writes this again.\n",
        stream);
  bool ok = print_settings((Writer){stream, scene, SCENE_TABLES, (const char *)scene, NULL},
                           sizeof *scene, 0, error);
  for (const Collection *collection = COLLECTIONS; collection->key; collection++)
    for (int index = 0; ok && index < collection_count(scene, collection); index++) {
      const char *item = collection_item(scene, collection, index);
      fprintf(stream, index ? "  " : "%s:\n  ", collection->key);
      text_print_quoted(stream, item);
      fputs(":\n", stream);
      if (item == (const char *)&scene->layers[index]) {
        fputs("    method: import\n    file: ", stream);
        text_print_quoted(stream, particles_name);
        fprintf(stream, "\n    layer: %d\n", index);
      }
      ok = print_settings(
          (Writer){stream, scene, (const Parameter *[]){collection->table, NULL}, item, NULL},
          collection->size, 4, error);
    }
  return ok;
}
