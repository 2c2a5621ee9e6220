#include "studio/folder.h"

#include "scene/fields.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool append_name(const char *folder, const char *name, char path[PATH_CAPACITY],
                        Error *error) {
  return snprintf(path, PATH_CAPACITY, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name) <
             PATH_CAPACITY ||
         REJECT(error, "%.60s...: the path is too long", name);
}

bool path_join(const char *folder, const char *name, char path[PATH_CAPACITY], Error *error) {
  return *name == '/' ? append_name("/", name + 1, path, error)
                      : append_name(folder, name, path, error);
}

bool path_resolve(const char *path, char resolved[PATH_CAPACITY], Error *error) {
  char existing[PATH_CAPACITY], folder[PATH_CAPACITY];
  if (snprintf(existing, sizeof existing, "%s", path) >= PATH_CAPACITY)
    return REJECT(error, "%.60s...: the path is too long", path);
  size_t length = strlen(path);
  while (!realpath(length ? existing : ".", folder)) {
    // Where a broken link, or `..` after a missing folder, would lead is not known.
    struct stat status;
    if (errno != ENOENT || !length || lstat(existing, &status) == 0 ||
        strcmp(path_name(existing), "..") == 0)
      return REJECT(error, "%s: %s", path, strerror(errno));
    length = (size_t)(path_name(existing) - existing);
    length -= length > 1;
    existing[length] = '\0';
  }
  const char *missing = path + length + strspn(path + length, "/");
  if (*missing) return append_name(folder, missing, resolved, error);
  memcpy(resolved, folder, sizeof folder);
  return true;
}

bool folder_holds(const char *folder, const char *path, Error *error) {
  char resolved[PATH_CAPACITY];
  const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
  return path_resolve(path, resolved, error) &&
         ((strncmp(resolved, folder, length) == 0 && resolved[length] == '/') ||
          REJECT(error, "%s is outside %s, which the studio keeps to", resolved, folder));
}

// Any one file of a sequence may be a link.
bool folder_holds_files(const char *folder, const char *pattern, Error *error) {
  FrameRange frames;
  if (!folder_holds(folder, pattern, error)) return false;
  if (!sequence_is_numbered(pattern) || !sequence_find(pattern, &frames, &(Error){0})) return true;
  for (int frame = frames.first; frame <= frames.last; frame++) {
    char path[PATH_CAPACITY];
    struct stat status;
    sequence_path(pattern, frame, path);
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode) && !folder_holds(folder, path, error))
      return false;
  }
  return true;
}

typedef struct {
  const char *folder;
  Error *error;
} Guard;

static void check_field(void *context, const Field *field) {
  const Guard *guard = context;
  const char *path = field->value;
  if (field->parameter->type != PARAMETER_PATH || !*path ||
      !folder_holds_files(guard->folder, path, guard->error))
    return;
  if (sequence_names_several(path))
    sequence_find(path, &(FrameRange){0}, guard->error);
  else if (access(path, R_OK) != 0)
    error_set(guard->error, STATUS_BAD_INPUT, "%s: %s", path, strerror(errno));
}

bool folder_holds_scene(const char *folder, const Scene *scene, Error *error) {
  scene_visit(scene, check_field, &(Guard){folder, error});
  return !error->status;
}
