// The scene being edited. It is kept as text, so that what is saved is what the user wrote.
#pragma once
#include "model/settings.h"
#include "studio/yaml_edit.h"

#include <string.h>

enum { MAX_UNDO = 200 };

typedef struct {
  char folder[PATH_CAPACITY]; // resolved
  char path[PATH_CAPACITY];   // of its file there, or of the one that it would get
  bool has_file;
  char *versions[MAX_UNDO + 1]; // each is a valid scene
  int version_count, current;
  char gesture[64];   // edits that share one are undone together
  char *base;         // the text when it was last opened, loaded or saved
  Error file_problem; // why the file, as it is now, cannot be loaded
  int revision;       // counts the changes of text
  int reloads, clashes;
} Session;

// `name` is a YAML file, a built-in scene or a particle file. Each override is KEY=VALUE, and
// starts as an unsaved edit. Close it even if this fails.
bool session_open(Session *session, const char *name, const char *const *overrides,
                  int override_count, Error *error);
// Moves on to a built-in scene, or to another file in the folder.
bool session_switch(Session *session, const char *name, bool builtin, Error *error);
void session_close(Session *session);

static inline const char *session_text(const Session *session) {
  return session->versions[session->current];
}

static inline bool session_is_edited(const Session *session) {
  return session->base && strcmp(session_text(session), session->base) != 0;
}

// Takes over `text`. If it is not a valid scene, nothing changes.
bool session_commit(Session *session, char *text, const char *gesture, Error *error);
// Undoes one edit with -1, and redoes one with 1.
void session_step(Session *session, int direction);

// Takes in any edit made to the file outside, and keeps unsaved edits to other keys.
void session_reload(Session *session);
// To its own file, or with a `name` to a new one in the folder.
bool session_save(Session *session, const char *name, Error *error);
