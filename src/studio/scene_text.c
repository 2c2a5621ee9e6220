#include "studio/scene_text.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/scene.h"
#include "studio/folder.h"
#include "studio/yaml_edit.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool is_scene_name(const char *name) {
  return path_extension(name) != name && text_choice(".yaml|.yml", path_extension(name)) >= 0;
}

char *text_copy(const char *text, Error *error) {
  char *copy = strdup(text);
  if (!copy) error_set(error, STATUS_FAILED, "out of memory");
  return copy;
}

// Not mapped: an editor may shorten the file while it is being read.
char *scene_text_read(const char *path, Error *error) {
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  char *bytes = memory_zeroed(MAX_SCENE_BYTES + 2, 1, error), *text = NULL;
  const ssize_t size = descriptor >= 0 && bytes ? read(descriptor, bytes, MAX_SCENE_BYTES + 1) : -1;
  if (size < 0) error_set(error, STATUS_BAD_INPUT, "%s: %s", path, strerror(errno));
  if (descriptor >= 0) close(descriptor);
  // What parses is well encoded, and holds no zero.
  if (size >= 0) document_free(document_parse(path, true, bytes, (size_t)size, error));
  if (size >= 0 && !error->status) text = memory_zeroed(2 * (size_t)size + 1, 1, error);
  if (text) {
    iconv_t converter = iconv_open("UTF-8", (unsigned char)*bytes >= 0xfe ? "UTF-16" : "UTF-8");
    char *from = bytes, *to = text;
    size_t unread = (size_t)size, room = 2 * unread;
    if (iconv(converter, &from, &unread, &to, &room) != 0) {
      error_set(error, STATUS_FAILED, "%s: %s", path, strerror(errno));
      free(text);
      text = NULL;
    }
    iconv_close(converter);
  }
  free(bytes);
  return text;
}

char *scene_text_for_particles(const char *file, Error *error) {
  char *text = text_copy(PARTICLE_FILE_SCENE, error);
  if (text && yaml_set(&text, (KeyPath){{"layers", "main", "file"}, 3},
                       &(Value){.text = (char *)file}, error))
    return text;
  free(text);
  return NULL;
}

// On the command line, files are named from the current folder; in a scene, from its own.
static void rebase_files(const char *group, const char *key, Value *value, const char *folder,
                         Error *error) {
  const bool names_file = strcmp(key, "file") == 0 || strcmp(group, "plate") == 0;
  for (Value *child = value->kind == VALUE_MAP ? value->first : NULL; child; child = child->next)
    rebase_files(key, child->key, child, folder, error);
  char path[PATH_CAPACITY];
  if (value->kind != VALUE_TEXT || !names_file || !path_resolve(value->text, path, error) ||
      !folder_holds(folder, path, error))
    return;
  char *relative = text_copy(path + strlen(folder) + (folder[1] != '\0'), error);
  if (!relative) return;
  free(value->text);
  value->text = relative;
}

bool scene_text_override(char **text, const char *override, const char *folder, Error *error) {
  const char *written = strchr(override, '=') + 1;
  char keys[256];
  snprintf(keys, sizeof keys, "%.*s", (int)(written - 1 - override), override);
  KeyPath path = {0};
  char *rest = keys;
  do path.keys[path.depth++] = strsep(&rest, ".");
  while (rest && path.depth < MAX_NESTING);
  Value *value = document_parse(override, false, written, strlen(written), error);
  if (value)
    rebase_files(path.depth > 1 ? path.keys[path.depth - 2] : "", path.keys[path.depth - 1], value,
                 folder, error);
  const bool ok = !error->status && yaml_overlay(text, path, value, error);
  document_free(value);
  return ok;
}
