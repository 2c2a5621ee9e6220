#include "pipeline/fingerprint.h"
#include "pipeline/outputs.h"

#include <string.h>

static int picture_for(Outputs *outputs, PixelFormat format, int pass) {
  int index = 0;
  while (index < outputs->picture_count &&
         !(outputs->passes[index] == pass && pixel_formats_equal(outputs->formats[index], format)))
    index++;
  outputs->picture_count += index == outputs->picture_count;
  outputs->formats[index] = format;
  outputs->passes[index] = pass;
  return index;
}

static void take_picture(Outputs *outputs, Output *output, PixelFormat format, int pass) {
  output->pictures[output->picture_count++] = picture_for(outputs, format, pass);
  output->settings_key = fingerprint_add(
      output->settings_key, (int[]){format.depth_bits, format.alpha, pass}, sizeof(int[3]));
}

static bool wants_alpha(const Scene *scene, const Format *format, const Wishes *wishes) {
  if (scene->output.background.kind != AUTO)
    return scene->output.background.kind == BACKGROUND_TRANSPARENT;
  if (wishes->existing) return wishes->existing->alpha != ALPHA_NONE && format->alpha != ALPHA_NONE;
  return format->usually_transparent && (!*scene->plate || format->write_sheaf);
}

static bool choose_depth(Output *output, const Scene *scene, const Wishes *wishes, Error *error) {
  const Format *format = output->format;
  const int least = format->least_depth_bits, most = format->greatest_depth_bits;
  int depth =
      scene->output.depth_bits == AUTO ? format->usual_depth_bits : scene->output.depth_bits;
  if (format->open_video) {
    if (scene->output.depth_bits == AUTO && wishes->existing) depth = wishes->existing->depth_bits;
    depth = depth < least ? least : depth > most ? most : depth;
  }
  output->depth_bits = depth;
  return (depth >= least && depth <= most) ||
         REJECT(error, "%s: %s holds at %s %d bits, but output.depth is %d", output->pattern,
                format->name, depth > most ? "most" : "least", depth > most ? most : least, depth);
}

static bool choose_pictures(Outputs *outputs, Output *output, const Wishes *wishes, Error *error) {
  const Scene *scene = outputs->scene;
  const Format *format = output->format;
  const bool transparent = wants_alpha(scene, format, wishes);
  if (transparent && format->alpha == ALPHA_NONE)
    return REJECT(error, "%s: %s has no alpha, but output.background is transparent",
                  output->pattern, format->name);
  if (!choose_depth(output, scene, wishes, error)) return false;
  take_picture(outputs, output,
               (PixelFormat){.depth_bits = format->write_sheaf ? 32 : output->depth_bits,
                             .alpha = transparent ? format->alpha : ALPHA_NONE},
               PASS_BEAUTY);
  if (output->kind == OUTPUT_FLIPBOOK && wishes->with_motion)
    take_picture(outputs, output, LINEAR_PIXELS, PASS_MOTION);
  if (output->kind != OUTPUT_STILLS || !format->write_sheaf || wishes->existing) return true;
  for (int pass = PASS_BEAUTY + 1; pass < PASS_LAYER + scene->layer_count; pass++)
    if (scene->output.passes >> ((pass < PASS_LAYER ? pass : PASS_LAYER) - 1) & 1)
      take_picture(outputs, output, LINEAR_PIXELS, pass);
  return true;
}

void output_companion(const Output *output, Companion companion, char path[PATH_CAPACITY]) {
  static const char *const endings[] = {".motion.png", ".json", ".ply.yaml"};
  sequence_companion(output->pattern, endings[companion], path);
}

static bool check_companion(const Output *output, Companion companion, Error *error) {
  char path[PATH_CAPACITY];
  output_companion(output, companion, path);
  return check_replaceable(path, SOFTWARE_MARK, error);
}

static bool check_paths(const Output *output, const Wishes *wishes, Error *error) {
  const int count = frame_range_count(wishes->range);
  if (output->kind <= OUTPUT_PARTICLES && count > 1 && !sequence_is_numbered(output->pattern))
    return REJECT(
        error,
        "%s: %d frames need #### in the name for their number; or choose one, as with --frames %d",
        output->pattern, count, wishes->range.first);
  if (wishes->force) return true;
  if (output->kind == OUTPUT_FLIPBOOK &&
      (!check_companion(output, COMPANION_DESCRIPTION, error) ||
       (output->picture_count > 1 && !check_companion(output, COMPANION_MOTION, error))))
    return false;
  if (output->kind > OUTPUT_PARTICLES)
    return check_replaceable(output->pattern, SOFTWARE_MARK, error);
  for (int item = 0; item < count; item++) {
    char path[PATH_CAPACITY];
    sequence_path(output->pattern, frame_range_at(wishes->range, item), path);
    if (interrupted(error) || !check_replaceable(path, SOFTWARE_MARK, error)) return false;
  }
  return !output->format->with_scene || check_companion(output, COMPANION_SCENE, error);
}

static OutputKind kind_of(const Output *output, const Scene *scene, const Wishes *wishes) {
  if (!output->format->write) return output->format->open_video ? OUTPUT_VIDEO : OUTPUT_PARTICLES;
  const bool gathers =
      scene->output.flipbook_columns || (wishes->existing && frame_range_count(wishes->range) > 1);
  return gathers && !sequence_is_numbered(output->pattern) ? OUTPUT_FLIPBOOK : OUTPUT_STILLS;
}

static Output *add_output(Outputs *outputs, const char *pattern, const Wishes *wishes,
                          Error *error) {
  const OutputSettings *settings = &outputs->scene->output;
  Output *output = &outputs->outputs[outputs->count];
  if (snprintf(output->pattern, PATH_CAPACITY, "%s", pattern) > PATH_CAPACITY - 128)
    error_set(error, STATUS_BAD_INPUT, "%.60s...: the path is too long", pattern);
  const Format *format = (wishes->exporting ? particle_format_for : format_for)(pattern, error);
  if (!format || error->status) return NULL;
  format = output->format = format_with_codec(format, settings->codec);
  output->kind = kind_of(output, outputs->scene, wishes);
  const bool flipbook = output->kind == OUTPUT_FLIPBOOK;
  const double own[] = {format->write_sheaf ? settings->colour_space : 0,
                        format->write_sheaf ? settings->depth_bits == 32 : 0,
                        flipbook ? settings->flipbook_columns : 0,
                        flipbook ? settings->flipbook_padding_px : -1,
                        wishes->exporting ? settings->voxel_m : 0};
  output->settings_key =
      fingerprint_add(fingerprint_add(0, own, sizeof own), format->name, strlen(format->name));
  outputs->count++;
  return output;
}

static bool plan_output(Outputs *outputs, const char *pattern, const Wishes *wishes, Error *error) {
  const Scene *scene = outputs->scene;
  Output *output = add_output(outputs, pattern, wishes, error);
  if (!output ||
      (output->kind != OUTPUT_PARTICLES && !choose_pictures(outputs, output, wishes, error)))
    return false;
  if (output->kind == OUTPUT_VIDEO && scene->fps > output->format->greatest_fps)
    return REJECT(error, "%s: %s plays at most %g frames a second, but fps is %g", pattern,
                  output->format->name, output->format->greatest_fps, scene->fps);
  output->finished = output->kind > OUTPUT_PARTICLES && wishes->stills_only;
  return (output->kind != OUTPUT_FLIPBOOK || output->finished ||
          flipbook_plan(&output->flipbook, pattern, scene, frame_range_count(wishes->range),
                        error)) &&
         check_paths(output, wishes, error);
}

const Output *outputs_holder(const Outputs *outputs, int picture) {
  for (const Output *output = outputs->outputs; output < outputs->outputs + outputs->count;
       output++)
    if (output->kind == OUTPUT_STILLS && !output->format->write_sheaf &&
        output->pictures[0] == picture)
      return output;
  return NULL;
}

// Gives a picture of a video or flipbook stills of its own, which a later run can read back.
static bool keep_picture(Outputs *outputs, int picture, const Wishes *wishes, Error *error) {
  static const char *const alphas[] = {"opaque", "premultiplied", "straight"};
  if (outputs_holder(outputs, picture)) return true;
  const PixelFormat format = outputs->formats[picture];
  char pattern[PATH_CAPACITY];
  snprintf(pattern, sizeof pattern, "%s/%s-%d.####.tif", wishes->keep_folder,
           outputs->passes[picture] == PASS_MOTION ? "motion" : alphas[format.alpha],
           format.depth_bits);
  Output *output = add_output(outputs, pattern, wishes, error);
  if (output) take_picture(outputs, output, format, outputs->passes[picture]);
  return output && check_paths(output, wishes, error);
}

bool outputs_plan(Outputs *outputs, const Wishes *wishes, Error *error) {
  outputs->range = wishes->range;
  bool passes_taken = wishes->exporting || !wishes->count;
  for (int index = 0; index < wishes->count; index++) {
    if (!plan_output(outputs, wishes->patterns[index], wishes, error)) return false;
    passes_taken |=
        outputs->outputs[index].kind == OUTPUT_STILLS && outputs->outputs[index].picture_count > 1;
  }
  if (outputs->scene->output.passes && !passes_taken)
    report_note(outputs->reporter, "output.passes are written only to rendered .exr frames");
  for (const Output *output = outputs->outputs;
       wishes->keep_folder && output < outputs->outputs + wishes->count; output++)
    for (int index = 0; output->kind > OUTPUT_PARTICLES && index < output->picture_count; index++)
      if (!keep_picture(outputs, output->pictures[index], wishes, error)) return false;
  return true;
}

// Passes are large, so many of them mean fewer frames at once.
int outputs_slot_count(const Outputs *outputs) {
  double bytes = 1;
  for (int index = 0; index < outputs->picture_count; index++)
    bytes += 0.5 * outputs->formats[index].depth_bits * outputs->scene->size_px[0] *
             outputs->scene->size_px[1];
  return (int)fmin(fmin(pool_threads(outputs->pool), LINE_MAX_SLOTS), fmax(1.2e9 / bytes, 2));
}
