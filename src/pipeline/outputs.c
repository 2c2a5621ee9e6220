#include "pipeline/outputs.h"

#include "formats/footage.h"
#include "formats/scene_write.h"
#include "pipeline/fingerprint.h"

#include <stdlib.h>
#include <string.h>

#define FOR_EACH_OUTPUT(output, outputs)                                                           \
  for (__typeof__ (&(outputs)->outputs[0])(output) = &(outputs)->outputs[0];                       \
       (output) < (outputs)->outputs + (outputs)->count; (output)++)

static uint64_t frame_fingerprint(const Outputs *outputs, const Output *output, int item) {
  return outputs->fingerprints
             ? fingerprint_add(output->settings_key, &outputs->fingerprints[item], sizeof(uint64_t))
             : 0;
}

static void frame_path(const Outputs *outputs, const Output *output, int item,
                       char path[PATH_CAPACITY]) {
  sequence_path(output->pattern, frame_range_at(outputs->range, item), path);
}

static bool is_finished(const Outputs *outputs, const char *path, const Format *format,
                        uint64_t fingerprint) {
  const StampState state = stamp_check(path, format, fingerprint);
  if (state == STAMP_DAMAGED)
    report_note(outputs->reporter, "%s is damaged: making it again", path);
  return state == STAMP_CURRENT;
}

static bool clip_is_finished(const Outputs *outputs, const Output *output) {
  char motion[PATH_CAPACITY], description[PATH_CAPACITY];
  output_companion(output, COMPANION_MOTION, motion);
  output_companion(output, COMPANION_DESCRIPTION, description);
  return is_finished(outputs, output->pattern, output->format, output->fingerprint) &&
         (output->kind == OUTPUT_VIDEO ||
          (is_finished(outputs, description, NULL, output->fingerprint) &&
           is_finished(outputs, motion, &DATA_PNG_FORMAT, output->fingerprint)));
}

void outputs_begin(Outputs *outputs, const uint64_t *fingerprints) {
  outputs->fingerprints = fingerprints;
  FOR_EACH_OUTPUT(output, outputs) {
    drafts_sweep(output->pattern);
    if (output->kind <= OUTPUT_PARTICLES || output->finished || !fingerprints) continue;
    output->fingerprint =
        fingerprint_add(output->settings_key, fingerprints,
                        (size_t)frame_range_count(outputs->range) * sizeof(uint64_t));
    output->finished = clip_is_finished(outputs, output);
  }
}

// Fails quietly, as the frame can still be rendered.
static bool read_back(const Outputs *outputs, int picture, FrameTask *task) {
  const Output *holder = outputs_holder(outputs, picture);
  if (!holder) return false;
  char path[PATH_CAPACITY];
  frame_path(outputs, holder, task->item, path);
  Image *image = &task->pictures[picture].image;
  // Checked again, in case another run has replaced it meanwhile.
  return still_read(path, image, &(Error){0}) &&
         pixel_formats_equal(image->format, outputs->formats[picture]) &&
         stamp_check(path, holder->format, frame_fingerprint(outputs, holder, task->item)) ==
             STAMP_CURRENT;
}

bool outputs_survey(const Outputs *outputs, int item, FrameTask *task, Error *error) {
  bool wanted[MAX_PICTURES] = {0};
  task->item = item;
  task->needed = !outputs->fingerprints;
  FOR_EACH_OUTPUT(output, outputs) {
    bool *finished = &task->finished[output - outputs->outputs];
    if (output->kind > OUTPUT_PARTICLES) {
      for (int index = 0; !output->finished && index < output->picture_count; index++)
        wanted[output->pictures[index]] = true;
      continue;
    }
    char path[PATH_CAPACITY];
    frame_path(outputs, output, item, path);
    *finished =
        is_finished(outputs, path, output->format, frame_fingerprint(outputs, output, item));
    task->needed |= !*finished;
  }
  for (int index = 0; !task->needed && index < outputs->picture_count; index++)
    task->needed = wanted[index] && !read_back(outputs, index, task);
  for (int index = 0; index < outputs->picture_count; index++) {
    task->pictures[index].image.format = outputs->formats[index];
    task->pictures[index].pass = outputs->passes[index];
  }
  return !interrupted(error);
}

static Sheet sheet_for(const Scene *scene, const Image *image, int pass) {
  static const char *const names[][2] = {[PASS_BEAUTY] = {"", "RGBA"},
                                         [PASS_EMISSION] = {"emission.", "RGB"},
                                         [PASS_SCATTER] = {"scatter.", "RGB"},
                                         [PASS_SURFACE] = {"surface.", "RGB"},
                                         [PASS_DEPTH] = {"", "Z"},
                                         [PASS_TEMPERATURE] = {"temperature.", "Y"},
                                         [PASS_MOTION] = {"motion.", "XY"},
                                         [PASS_DISTORTION] = {"distortion.", "XY"}};
  Sheet sheet = {.image = image, .channels = "RGB", .is_light = pass_is_light(pass)};
  if (pass >= PASS_LAYER) {
    snprintf(sheet.prefix, sizeof sheet.prefix, "layer_%s.", scene->layers[pass - PASS_LAYER].name);
    return sheet;
  }
  snprintf(sheet.prefix, sizeof sheet.prefix, "%s", names[pass][0]);
  if (image->format.alpha != ALPHA_NONE) sheet.channels = names[pass][1];
  return sheet;
}

// `images` are the output's own, in order.
static void write_still(const Outputs *outputs, const Output *output, const Image *const *images,
                        int count, Draft *draft, Error *error) {
  if (!output->format->write_sheaf) {
    output->format->write(draft, images[0], error);
    return;
  }
  const Scene *scene = outputs->scene;
  Sheet sheets[MAX_SHEETS];
  for (int index = 0; index < count; index++)
    sheets[index] = sheet_for(scene, images[index], outputs->passes[output->pictures[index]]);
  output->format->write_sheaf(draft,
                              &(Sheaf){sheets, count, output->depth_bits,
                                       (ColourSpace)scene->output.colour_space, scene->fps,
                                       outputs->pool},
                              error);
}

static bool write_frames(const Outputs *outputs, OutputKind kind, const FrameTask *task,
                         const Particles *layers, Error *error) {
  FOR_EACH_OUTPUT(output, outputs) {
    if (output->kind != kind || task->finished[output - outputs->outputs]) continue;
    char path[PATH_CAPACITY];
    frame_path(outputs, output, task->item, path);
    StampedDraft file;
    if (interrupted(error) || !stamped_open(&file, path, output->format,
                                            frame_fingerprint(outputs, output, task->item), error))
      return false;
    const Image *images[MAX_SHEETS] = {0};
    for (int index = 0; index < output->picture_count; index++)
      images[index] = &task->pictures[output->pictures[index]].image;
    if (kind == OUTPUT_STILLS)
      write_still(outputs, output, images, output->picture_count, &file.draft, error);
    else
      output->format->write_particles(
          &file.draft, &(ParticleFrame){outputs->scene, layers, outputs->pool}, error);
    if (!stamped_finish(&file, error)) return false;
  }
  return true;
}

bool outputs_write_particles(const Outputs *outputs, const FrameTask *task, const Particles *layers,
                             Error *error) {
  return write_frames(outputs, OUTPUT_PARTICLES, task, layers, error);
}

bool outputs_write_stills(const Outputs *outputs, const FrameTask *task, Error *error) {
  return write_frames(outputs, OUTPUT_STILLS, task, NULL, error);
}

static bool add_to_clip(const Outputs *outputs, Output *output, const Picture *pictures,
                        Error *error) {
  const Image *image = &pictures[output->pictures[0]].image;
  if (output->kind == OUTPUT_FLIPBOOK)
    return flipbook_add(&output->flipbook, image,
                        output->picture_count > 1 ? &pictures[output->pictures[1]].image : NULL,
                        outputs->range.step, error);
  if (!output->video &&
      stamped_open(&output->file, output->pattern, output->format, output->fingerprint, error))
    output->video = output->format->open_video(&output->file.draft, outputs->scene->size_px,
                                               outputs->scene->fps, error);
  return output->video && output->format->add_frame(output->video, image, error);
}

bool outputs_write_clips(Outputs *outputs, const FrameTask *task, Error *error) {
  FOR_EACH_OUTPUT(output, outputs) {
    if (output->kind > OUTPUT_PARTICLES && !output->finished &&
        (interrupted(error) || !add_to_clip(outputs, output, task->pictures, error)))
      return false;
  }
  return true;
}

static bool write_motion(Output *output, const char *path, Error *error) {
  const Format *format = &DATA_PNG_FORMAT;
  Image codes = {0};
  if (flipbook_motion_codes(&output->flipbook, &codes, error) &&
      stamped_open(&output->file, path, format, output->fingerprint, error))
    format->write(&output->file.draft, &codes, error);
  free(codes.pixels);
  return stamped_finish(&output->file, error);
}

static bool write_flipbook(const Outputs *outputs, Output *output, Error *error) {
  char motion[PATH_CAPACITY], description[PATH_CAPACITY];
  output_companion(output, COMPANION_MOTION, motion);
  output_companion(output, COMPANION_DESCRIPTION, description);
  StampedDraft *file = &output->file;
  if (stamped_open(file, output->pattern, output->format, output->fingerprint, error))
    write_still(outputs, output, (const Image *[]){&output->flipbook.colour}, 1, &file->draft,
                error);
  if (!stamped_finish(file, error) ||
      (output->picture_count > 1 && !write_motion(output, motion, error)) ||
      !stamped_open(file, description, NULL, output->fingerprint, error))
    return false;
  flipbook_describe(&output->flipbook, path_name(output->pattern), path_name(motion), &file->draft);
  return stamped_finish(file, error);
}

static bool write_scene(const Outputs *outputs, const Output *output, Error *error) {
  char path[PATH_CAPACITY];
  output_companion(output, COMPANION_SCENE, path);
  Draft draft;
  if (!draft_open(&draft, path, error)) return false;
  scene_write_importing(outputs->scene, path_name(output->pattern), draft.stream, error);
  return draft_finish(&draft, error);
}

bool outputs_finish(Outputs *outputs, Error *error) {
  FOR_EACH_OUTPUT(output, outputs) {
    if (output->video) output->format->close_video(output->video, error);
    output->video = NULL;
    stamped_finish(&output->file, error);
    if (output->flipbook.added && !error->status) write_flipbook(outputs, output, error);
    flipbook_release(&output->flipbook);
    if (output->format->with_scene && !error->status) write_scene(outputs, output, error);
    drafts_sweep(output->pattern);
  }
  return !error->status;
}
