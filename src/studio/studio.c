#include "studio/studio.h"

#include "base/memory.h"
#include "pipeline/imports.h"
#include "scene/scene.h"
#include "studio/delivery.h"
#include "studio/folder.h"
#include "studio/scene_text.h"
#include "studio/schema.h"
#include "studio/viewport.h"
#include "studio/yaml_write.h"

#include <stdlib.h>

struct Studio {
  Request request;
  char output_folder[PATH_CAPACITY], launched_in[PATH_CAPACITY];
  Server server;
  Viewport viewport;

  pthread_mutex_t lock; // for all below
  Session session;
  Delivery delivery;
  int shown_revision, openings;
  json_t *document; // the scene of that revision, as the page wants it
};

// Hands a changed scene on to the viewport and the page.
static bool hand_on(Studio *studio, Error *error) {
  const Session *session = &studio->session;
  if (studio->shown_revision == session->revision) return true;
  const char *text = session_text(session);
  Value *tree = document_parse(session->path, true, text, strlen(text), error);
  Scene *scene = tree ? scene_parse(session->path, text, strlen(text), NULL, 0, error) : NULL;
  FrameRange frames;
  const bool ok = scene && scene_frame_range(scene, &frames, error) &&
                  viewport_show(&studio->viewport, CURRENT, session->path, text, error);
  if (ok) {
    json_decref(studio->document);
    studio->document =
        json_pack("{s:o,s:[i,i]}", "tree", yaml_to_json(tree), "frames", frames.first, frames.last);
    studio->shown_revision = session->revision;
  }
  scene_free(scene);
  document_free(tree);
  return ok;
}

static json_t *state(Studio *studio, Error *error) {
  const Session *session = &studio->session;
  if (error->status || !hand_on(studio, error)) return NULL;
  json_t *json = json_pack(
      "{s:o,s:b,s:b,s:b,s:b,s:o,s:i,s:i,s:i,s:o}", "name", json_text(path_name(session->path)),
      "hasFile", session->has_file, "edited", session_is_edited(session), "canUndo",
      session->current > 0, "canRedo", session->current + 1 < session->version_count, "fileProblem",
      json_text(session->file_problem.message), "reloads", session->reloads, "clashes",
      session->clashes, "openings", studio->openings, "render", delivery_report(&studio->delivery));
  json_object_update_new(json, json_deep_copy(studio->document));
  json_object_update_new(json, viewport_report(&studio->viewport));
  return json;
}

static const char *text_in(const json_t *request, const char *key) {
  const char *text = json_string_value(json_object_get(request, key));
  return text ? text : "";
}

// A change has a `path` of keys, and the YAML of a `value` unless it removes the key.
static bool apply_change(char **text, const json_t *change, Error *error) {
  const json_t *keys = json_object_get(change, "path");
  KeyPath path = {0};
  while (path.depth < MAX_NESTING &&
         (path.keys[path.depth] = json_string_value(json_array_get(keys, (size_t)path.depth))))
    path.depth++;
  if (!path.depth || (size_t)path.depth != json_array_size(keys))
    return REJECT(error, "a change needs a path of 1 to %d keys", MAX_NESTING);
  const char *written = json_string_value(json_object_get(change, "value"));
  Value *value = written ? document_parse("value", false, written, strlen(written), error) : NULL;
  const bool ok = !error->status && yaml_set(text, path, value, error);
  document_free(value);
  return ok;
}

static json_t *on_edit(Studio *studio, const json_t *request, Error *error) {
  Session *session = &studio->session;
  const json_t *changes = json_object_get(request, "changes");
  char *text = text_copy(session_text(session), error);
  for (size_t index = 0; !error->status && index < json_array_size(changes); index++)
    apply_change(&text, json_array_get(changes, index), error);
  session_commit(session, text, text_in(request, "gesture"), error);
  return state(studio, error);
}

static json_t *on_state(Studio *studio, const json_t *request, Error *error) {
  (void)request;
  session_reload(&studio->session);
  return state(studio, error);
}

static json_t *on_undo(Studio *studio, const json_t *request, Error *error) {
  session_step(&studio->session, json_is_true(json_object_get(request, "redo")) ? 1 : -1);
  return state(studio, error);
}

static json_t *on_save(Studio *studio, const json_t *request, Error *error) {
  session_save(&studio->session, json_string_value(json_object_get(request, "name")), error);
  return state(studio, error);
}

static json_t *on_open(Studio *studio, const json_t *request, Error *error) {
  studio->openings += session_switch(&studio->session, text_in(request, "name"),
                                     json_is_true(json_object_get(request, "builtin")), error);
  return state(studio, error);
}

static json_t *on_pin(Studio *studio, const json_t *request, Error *error) {
  const Session *session = &studio->session;
  viewport_show(&studio->viewport, PINNED, session->path,
                json_is_true(json_object_get(request, "pinned")) ? session_text(session) : NULL,
                error);
  return state(studio, error);
}

static json_t *on_update(Studio *studio, const json_t *request, Error *error) {
  viewport_refresh(&studio->viewport);
  studio->session.revision++;
  return on_state(studio, request, error);
}

static json_t *on_command(Studio *studio, const json_t *request, Error *error) {
  return delivery_order(&studio->delivery, &studio->session, request, false, error);
}

static json_t *on_render(Studio *studio, const json_t *request, Error *error) {
  json_decref(delivery_order(&studio->delivery, &studio->session, request, true, error));
  return state(studio, error);
}

static json_t *on_cancel(Studio *studio, const json_t *request, Error *error) {
  (void)request;
  atomic_store(&studio->delivery.job.stop, true);
  return state(studio, error);
}

static json_t *on_schema(Studio *studio, const json_t *request, Error *error) {
  (void)request, (void)error;
  const FrameRange range = studio->request.frames;
  json_t *json = schema_to_json();
  json_object_update_new(
      json,
      json_pack("{s:o,s:o,s:i,s:o*}", "folder", json_text(studio->session.folder), "outputFolder",
                json_text(studio->output_folder), "quality", studio->request.shot.quality, "range",
                range.step ? json_pack("[i,i]", range.first, range.last) : NULL));
  return json;
}

static json_t *on_gallery(Studio *studio, const json_t *request, Error *error) {
  (void)request, (void)error;
  return gallery_to_json(studio->session.folder);
}

static void handle(void *context, const char *name, const json_t *request, Answer *answer,
                   Error *error) {
  static const struct {
    const char *name;
    json_t *(*answer)(Studio *studio, const json_t *request, Error *error);
  } routes[] = {{"schema", on_schema}, {"gallery", on_gallery}, {"state", on_state},
                {"edit", on_edit},     {"undo", on_undo},       {"save", on_save},
                {"open", on_open},     {"pin", on_pin},         {"update", on_update},
                {"render", on_render}, {"command", on_command}, {"cancel", on_cancel}};
  Studio *studio = context;
  // These two take time, and must not hold up an edit.
  if (strcmp(name, "picture") == 0) viewport_picture(&studio->viewport, request, answer, error);
  if (strcmp(name, "paths") == 0) answer->json = viewport_paths(&studio->viewport, error);
  for (int index = 0; index < COUNT_OF(routes); index++) {
    if (strcmp(name, routes[index].name) != 0) continue;
    pthread_mutex_lock(&studio->lock);
    answer->json = routes[index].answer(studio, request, error);
    pthread_mutex_unlock(&studio->lock);
  }
}

static void ignore_note(void *context, const char *text) { (void)context, (void)text; }

Studio *studio_open(const StudioSettings *settings, Error *error) {
  Studio *studio = memory_zeroed(1, sizeof *studio, error);
  if (!studio) return NULL;
  pthread_mutex_init(&studio->lock, NULL);
  studio->request = settings->request;
  studio->request.shot.reporter = (Reporter){.note = ignore_note};
  studio->delivery.defaults = &studio->request;
  studio->delivery.folder = studio->output_folder;
  studio->delivery.launched_in = studio->launched_in;
  if (viewport_open(&studio->viewport, &studio->request, (size_t)settings->memory_mib << 20,
                    error) &&
      session_open(&studio->session, settings->scene, settings->overrides, settings->override_count,
                   error) &&
      path_resolve(".", studio->launched_in, error) &&
      path_resolve(settings->output_folder ? settings->output_folder : studio->session.folder,
                   studio->output_folder, error) &&
      hand_on(studio, error) &&
      server_start(&studio->server, settings->port, handle, studio, error)) {
    // The fire is lit while the browser starts.
    viewport_prepare(&studio->viewport);
    return studio;
  }
  free(studio_close(studio));
  return NULL;
}

char *studio_close(Studio *studio) {
  server_stop(&studio->server);
  char *unsaved =
      session_is_edited(&studio->session) ? strdup(session_text(&studio->session)) : NULL;
  delivery_end(&studio->delivery);
  viewport_close(&studio->viewport);
  session_close(&studio->session);
  json_decref(studio->document);
  free(studio);
  return unsaved;
}

const char *studio_url(const Studio *studio) { return studio->server.url; }
