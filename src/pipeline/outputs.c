#include "pipeline/outputs.h"

#include <string.h>

static bool choose_pixels(const Output *output, const Scene *scene, PixelFormat *pixels,
                          Error *error) {
  const Format *format = output->format;
  const bool transparent = scene->output.background.kind == AUTO
                               ? format->usually_transparent && !*scene->plate
                               : scene->output.background.kind == BACKGROUND_TRANSPARENT;
  pixels->alpha = transparent ? format->alpha : ALPHA_NONE;
  pixels->depth_bits = scene->output.depth_bits == AUTO || format->open_video
                           ? format->usual_depth_bits
                           : scene->output.depth_bits;
  if (transparent && format->alpha == ALPHA_NONE)
    return REJECT(error, "%s: %s has no alpha, but output.background is transparent",
                  output->pattern, format->name);
  return pixels->depth_bits <= format->greatest_depth_bits ||
         REJECT(error, "%s: %s holds at most %d bits, but output.depth is %d", output->pattern,
                format->name, format->greatest_depth_bits, pixels->depth_bits);
}

static bool check_paths(const Output *output, FrameRange range, bool force, Error *error) {
  const int count = frame_range_count(range);
  if (strlen(output->pattern) > PATH_CAPACITY - 128)
    return REJECT(error, "%.60s...: the path is too long", output->pattern);
  if (output->format->open_video)
    return force || check_replaceable(output->pattern, SOFTWARE_MARK, error);
  if (count > 1 && !sequence_is_numbered(output->pattern))
    return REJECT(
        error,
        "%s: %d frames need #### in the name for their number; or choose one, as with --frames %d",
        output->pattern, count, range.first);
  for (int item = 0; item < count && !force; item++) {
    char path[PATH_CAPACITY];
    sequence_path(output->pattern, frame_range_at(range, item), path);
    if (!check_replaceable(path, SOFTWARE_MARK, error)) return false;
  }
  return true;
}

bool outputs_plan(Outputs *outputs, const Scene *scene, const char *const *patterns, int count,
                  FrameRange range, bool force, Error *error) {
  outputs->scene = scene;
  for (; outputs->count < count; outputs->count++) {
    Output *output = &outputs->outputs[outputs->count];
    output->pattern = patterns[outputs->count];
    output->format = format_for(output->pattern, error);
    PixelFormat pixels;
    if (!output->format || !choose_pixels(output, scene, &pixels, error) ||
        !check_paths(output, range, force, error))
      return false;
    outputs->pictures[outputs->picture_count] = pixels;
    while (memcmp(&outputs->pictures[output->picture], &pixels, sizeof pixels) != 0)
      output->picture++;
    if (output->picture == outputs->picture_count) outputs->picture_count++;
  }
  return true;
}

bool outputs_write_stills(const Outputs *outputs, int frame, const Picture *pictures,
                          Error *error) {
  for (const Output *output = outputs->outputs; output < outputs->outputs + outputs->count;
       output++) {
    if (!output->format->write) continue;
    char path[PATH_CAPACITY];
    sequence_path(output->pattern, frame, path);
    Draft draft;
    if (!draft_open(&draft, path, error)) return false;
    output->format->write(&draft, &pictures[output->picture].image, error);
    if (!draft_finish(&draft, error)) return false;
  }
  return true;
}

bool outputs_write_videos(Outputs *outputs, const Picture *pictures, Error *error) {
  for (Output *output = outputs->outputs; output < outputs->outputs + outputs->count; output++) {
    if (!output->format->open_video) continue;
    if (!output->video && draft_open(&output->draft, output->pattern, error))
      output->video = output->format->open_video(&output->draft, outputs->scene->size_px,
                                                 outputs->scene->fps, error);
    if (!output->video ||
        !output->format->add_frame(output->video, &pictures[output->picture].image, error))
      return false;
  }
  return true;
}

bool outputs_finish(Outputs *outputs, Error *error) {
  for (Output *output = outputs->outputs; output < outputs->outputs + outputs->count; output++) {
    if (output->video) output->format->close_video(output->video, error);
    output->video = NULL;
    draft_finish(&output->draft, error);
  }
  return !error->status;
}
