#include "studio/session.h"

#include "scene/scene.h"
#include "sim/methods/import.h"
#include "studio/folder.h"
#include "studio/scene_text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_text(const char *folder, const char *path, const char *text, Error *error) {
  Scene *scene = scene_parse(path, text, strlen(text), NULL, 0, error);
  const bool ok = scene && folder_holds_scene(folder, scene, error);
  scene_free(scene);
  return ok;
}

static void forget_from(Session *session, int first) {
  while (session->version_count > first) free(session->versions[--session->version_count]);
}

static void set_base(Session *session, char *text) {
  free(session->base);
  session->base = text;
  session->file_problem = (Error){0};
  *session->gesture = '\0';
}

// Takes over `text`.
static bool begin(Session *session, const char *name, bool has_file, char *text, Error *error) {
  char path[PATH_CAPACITY], *base = NULL;
  if (!text || !path_join(session->folder, name, path, error) ||
      !check_text(session->folder, path, text, error) || !(base = text_copy(text, error))) {
    free(text);
    return false;
  }
  forget_from(session, 0);
  session->versions[session->version_count++] = text;
  session->current = 0;
  session->has_file = has_file;
  memcpy(session->path, path, sizeof path);
  set_base(session, base);
  session->revision++;
  return true;
}

// Suggests a name that no file has.
static bool begin_unsaved(Session *session, const char *subject, char *text, Error *error) {
  char name[128], path[PATH_CAPACITY];
  const int stem = (int)strcspn(subject, ".#%");
  for (int copy = 1; copy < 1000; copy++) {
    snprintf(name, sizeof name, copy > 1 ? "%.*s-%d.yaml" : "%.*s.yaml", stem < 100 ? stem : 100,
             subject, copy);
    if (!path_join(session->folder, name, path, error) || access(path, F_OK) != 0) break;
  }
  return begin(session, name, false, text, error);
}

static bool check_name(const Session *session, const char *name, char path[PATH_CAPACITY],
                       Error *error) {
  if (strchr(name, '/')) return REJECT(error, "give a name with no folder in it");
  if (!is_scene_name(name)) return REJECT(error, "a scene's name ends in .yaml");
  return path_join(session->folder, name, path, error) &&
         folder_holds(session->folder, path, error);
}

bool session_switch(Session *session, const char *name, bool builtin, Error *error) {
  char path[PATH_CAPACITY];
  if (!builtin)
    return check_name(session, name, path, error) &&
           begin(session, name, true, scene_text_read(path, error), error);
  const BuiltinScene *scene = builtin_scene(name, error);
  return scene && begin_unsaved(session, scene->name, text_copy(scene->text, error), error);
}

bool session_open(Session *session, const char *name, const char *const *overrides,
                  int override_count, Error *error) {
  *session = (Session){0};
  // The command line's own reading, for its messages.
  scene_free(scene_load(name, overrides, override_count, error));
  const char *file = path_name(name);
  char folder[PATH_CAPACITY];
  snprintf(folder, sizeof folder, "%.*s.", (int)(file - name), name);
  if (error->status || !path_resolve(folder, session->folder, error)) return false;
  struct stat status;
  if (particle_file_kind(name) >= 0)
    begin_unsaved(session, file, scene_text_for_particles(file, error), error);
  else if (stat(name, &status) != 0 || S_ISDIR(status.st_mode))
    session_switch(session, name, true, error);
  else
    begin(session, file, true, scene_text_read(name, error), error);
  char *text = error->status ? NULL : text_copy(session_text(session), error);
  for (int index = 0; text && index < override_count; index++)
    scene_text_override(&text, overrides[index], session->folder, error);
  return session_commit(session, text, "", error);
}

void session_close(Session *session) {
  forget_from(session, 0);
  set_base(session, NULL);
}

bool session_commit(Session *session, char *text, const char *gesture, Error *error) {
  if (!text || error->status || strcmp(text, session_text(session)) == 0 ||
      !check_text(session->folder, session->path, text, error)) {
    free(text);
    return !error->status;
  }
  const bool continues = *gesture && strcmp(gesture, session->gesture) == 0;
  forget_from(session, session->current + !continues);
  if (session->version_count > MAX_UNDO) {
    free(session->versions[0]);
    memmove(session->versions, session->versions + 1, MAX_UNDO * sizeof *session->versions);
    session->version_count--;
  }
  session->current = session->version_count++;
  session->versions[session->current] = text;
  snprintf(session->gesture, sizeof session->gesture, "%s", gesture);
  session->revision++;
  return true;
}

void session_step(Session *session, int direction) {
  const int version = session->current + direction;
  if (version < 0 || version >= session->version_count) return;
  session->current = version;
  *session->gesture = '\0';
  session->revision++;
}

// If the two sets of edits make no valid scene together, the file's win.
static bool take_in(Session *session, const char *theirs, Error *error) {
  Error merging = {0};
  char *merged = text_copy(theirs, &merging);
  if (merged)
    yaml_merge(&merged, session->base, session_text(session), &session->clashes, &merging);
  if (session_commit(session, merged, "", &merging)) return true;
  session->clashes++;
  return session_commit(session, text_copy(theirs, error), "", error);
}

void session_reload(Session *session) {
  Error *problem = &session->file_problem;
  *problem = (Error){0};
  if (!session->has_file || access(session->path, F_OK) != 0) return;
  char *theirs = scene_text_read(session->path, problem);
  if (theirs && strcmp(theirs, session->base) != 0 &&
      check_text(session->folder, session->path, theirs, problem) &&
      take_in(session, theirs, problem)) {
    set_base(session, theirs);
    session->reloads++;
  } else {
    free(theirs);
  }
}

// A link to the file stays a link, and the file keeps its permissions.
static bool write_file(const char *path, const char *text, Error *error) {
  char target[PATH_CAPACITY];
  if (!path_resolve(path, target, error)) return false;
  struct stat status;
  const bool exists = stat(target, &status) == 0;
  if (exists && access(target, W_OK) != 0)
    return FAIL(error, "cannot write %s: %s", path, strerror(errno));
  Draft draft;
  if (!draft_open(&draft, target, error)) return false;
  if (exists) fchmod(fileno(draft.stream), status.st_mode & 0777);
  fputs(text, draft.stream);
  return draft_finish(&draft, error);
}

bool session_save(Session *session, const char *name, Error *error) {
  char path[PATH_CAPACITY];
  if (name && !check_name(session, name, path, error)) return false;
  if (!name) memcpy(path, session->path, sizeof path);
  if (session->has_file && strcmp(path, session->path) == 0) {
    const int reloads = session->reloads;
    session_reload(session);
    if (session->file_problem.status)
      return REJECT(error, "not saved, as the file was edited outside and cannot be loaded: %s",
                    session->file_problem.message);
    if (session->reloads != reloads && session->clashes)
      return REJECT(error,
                    "not saved: the same keys were just edited outside; look, and save again");
  } else if (access(path, F_OK) == 0) {
    return REJECT(error, "%s exists; choose another name", path_name(path));
  }
  char *text = text_copy(session_text(session), error);
  if (!text || !write_file(path, text, error)) {
    free(text);
    return false;
  }
  set_base(session, text);
  memcpy(session->path, path, sizeof path);
  session->has_file = true;
  return true;
}
