#include "studio/delivery.h"

#include "base/clock.h"
#include "base/text.h"
#include "pipeline/imports.h"
#include "scene/scene.h"
#include "studio/folder.h"
#include "studio/server.h"

#include <ctype.h>
#include <stdlib.h>

static void on_progress(void *context, int frames_done, int frame_count) {
  Delivery *delivery = context;
  atomic_store(&delivery->frame_count, frame_count);
  atomic_store(&delivery->frames_done, frames_done);
}

static void render(void *context) {
  Delivery *delivery = context;
  Statistics statistics;
  pipeline_run(delivery->scene, &delivery->request, &statistics, &delivery->error);
  delivery->ended_s = wall_seconds();
}

// As one word for the shell, and as short as it can be from where the studio was started.
static void write_path(FILE *out, const char *path, const char *launched_in) {
  const size_t length = strlen(launched_in);
  if (strncmp(path, launched_in, length) == 0 && path[length] == '/') path += length + 1;
  bool plain = *path != '#';
  for (const char *at = path; *at; at++)
    plain &= isalnum((unsigned char)*at) || strchr("_./#-", *at);
  fprintf(out, "%s%s", plain ? "" : "'", *path == '-' ? "./" : "");
  for (; *path; path++) fprintf(out, *path == '\'' ? "'\\''" : "%c", *path);
  if (!plain) fputc('\'', out);
}

static json_t *command_for(const Delivery *delivery, const Session *session, const char *output,
                           const char *frames, const char *quality) {
  char *text = NULL;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  if (!out) return NULL;
  fputs("brazier render ", out);
  write_path(out, session->path, delivery->launched_in);
  fputs(" -o ", out);
  write_path(out, output, delivery->launched_in);
  if (*frames) fprintf(out, " --frames %s", frames);
  fprintf(out, " --quality %s%s", quality, delivery->defaults->force ? " --force" : "");
  json_t *command = fclose(out) == 0 ? json_pack("{s:o}", "command", json_text(text)) : NULL;
  free(text);
  return command;
}

static bool begin(Delivery *delivery, Scene *scene, const Request *request, const char *output,
                  Error *error) {
  delivery_end(delivery);
  *delivery = (Delivery){delivery->defaults, delivery->folder,    delivery->launched_in,
                         .scene = scene,     .request = *request, .began_s = wall_seconds()};
  memcpy(delivery->output, output, PATH_CAPACITY);
  delivery->request.outputs[0] = delivery->output;
  delivery->request.output_count = 1;
  delivery->request.shot.reporter.progress = on_progress;
  delivery->request.shot.reporter.context = delivery;
  return job_start(&delivery->job, render, delivery, error);
}

json_t *delivery_order(Delivery *delivery, const Session *session, const json_t *order, bool start,
                       Error *error) {
  const char *name, *frames, *quality, *text = session_text(session);
  if (json_unpack((json_t *)order, "{s:s,s:s,s:s}", "output", &name, "frames", &frames, "quality",
                  &quality) ||
      text_choice(QUALITY_NAMES, quality) < 0) {
    error_set(error, STATUS_BAD_INPUT, "a render needs an output, frames and a quality");
    return NULL;
  }
  if (start && delivery->job.started && !atomic_load(&delivery->job.done))
    error_set(error, STATUS_BAD_INPUT, "a render is running; cancel it first");
  Request request = *delivery->defaults;
  request.shot.quality = (Quality)text_choice(QUALITY_NAMES, quality);
  char output[PATH_CAPACITY];
  Scene *scene = scene_parse(session->path, text, strlen(text), NULL, 0, error);
  const bool ok = !error->status && folder_holds_scene(session->folder, scene, error) &&
                  (*frames ? frame_range_parse(frames, &request.frames, error)
                           : scene_frame_range(scene, &request.frames, error)) &&
                  path_join(delivery->folder, name, output, error) &&
                  folder_holds_files(delivery->folder, output, error) && format_for(output, error);
  if (ok && start)
    begin(delivery, scene, &request, output, error);
  else
    scene_free(scene);
  return ok ? command_for(delivery, session, output, frames, quality) : NULL;
}

json_t *delivery_report(Delivery *delivery) {
  if (!delivery->job.started) return json_null();
  const bool done = atomic_load(&delivery->job.done);
  const Status status = done ? delivery->error.status : STATUS_OK;
  const char *stage = !done                          ? "running"
                      : status == STATUS_OK          ? "done"
                      : status == STATUS_INTERRUPTED ? "cancelled"
                                                     : "failed";
  return json_pack(
      "{s:s,s:o,s:o,s:i,s:i,s:f}", "stage", stage, "output", json_text(delivery->output), "message",
      json_text(status ? delivery->error.message : ""), "done", atomic_load(&delivery->frames_done),
      "count", atomic_load(&delivery->frame_count), "seconds",
      (done ? delivery->ended_s : wall_seconds()) - delivery->began_s);
}

void delivery_end(Delivery *delivery) {
  job_end(&delivery->job);
  scene_free(delivery->scene);
  delivery->scene = NULL;
}
