#include "pipeline/encode.h"

#include "base/memory.h"
#include "render/planes_memory.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
  Image read;
  FrameTask task;
} Slot;

typedef struct {
  const Footage *footage;
  Statistics *statistics;
  Outputs outputs;
  int slot_count;
  Slot slots[LINE_MAX_SLOTS];
} Encoding;

static bool read_station(void *context, int item, Error *error) {
  Encoding *encoding = context;
  Slot *slot = &encoding->slots[item % encoding->slot_count];
  pool_charge(encoding->outputs.pool, STAGE_READ);
  return outputs_survey(&encoding->outputs, item, &slot->task, error) &&
         footage_read(encoding->footage, frame_range_at(encoding->outputs.range, item), &slot->read,
                      error);
}

// Linear frames go through the same film as rendered ones.
static bool develop(const Outputs *outputs, const Image *image, Picture *picture, Error *error) {
  Device *device = cpu_device_create(outputs->pool, NULL, error);
  if (!device) return false;
  Buffer buffer = {0};
  const Planes planes = planes_reserve(device, &buffer, image->width_px, image->height_px, 4);
  const float gain = (float)exp2(outputs->scene->film.exposure_stops);
  for (size_t y = 0; planes.values && y < (size_t)image->height_px; y++)
    for (size_t x = 0; x < (size_t)image->width_px; x++) {
      const float *pixel = (const float *)(image->pixels + y * image->row_bytes) + 4 * x;
      const float colour_gain = image->format.alpha == ALPHA_STRAIGHT ? gain * pixel[3] : gain;
      for (size_t channel = 0; channel < 4; channel++)
        planes.values[channel * planes.plane + y * planes.row + x] =
            isnan(pixel[channel]) ? 0 : pixel[channel] * (channel < 3 ? colour_gain : 1);
    }
  picture_develop(device, outputs->scene, planes, (Planes){0}, picture);
  const bool ok = device_finish(device, error);
  device_release(device, &buffer);
  device_destroy(device);
  return ok;
}

static bool make_picture(const Encoding *encoding, const Slot *slot, Picture *picture,
                         Error *error) {
  const Outputs *outputs = &encoding->outputs;
  if (picture->pass == PASS_MOTION)
    return footage_read_motion(encoding->footage, frame_range_at(outputs->range, slot->task.item),
                               &picture->image, error);
  if (slot->read.format.depth_bits == 32) return develop(outputs, &slot->read, picture, error);
  return image_convert_over(&slot->read, outputs->scene->output.background.colour,
                            picture->image.format, &picture->image, error);
}

static bool stills_station(void *context, int item, Error *error) {
  Encoding *encoding = context;
  Slot *slot = &encoding->slots[item % encoding->slot_count];
  pool_charge(encoding->outputs.pool, STAGE_FILM);
  for (int index = 0; index < encoding->outputs.picture_count; index++)
    if (!make_picture(encoding, slot, &slot->task.pictures[index], error)) return false;
  pool_charge(encoding->outputs.pool, STAGE_ENCODE);
  return outputs_write_stills(&encoding->outputs, &slot->task, error);
}

static bool clips_station(void *context, int item, Error *error) {
  Encoding *encoding = context;
  Outputs *outputs = &encoding->outputs;
  pool_charge(outputs->pool, STAGE_ENCODE);
  if (!outputs_write_clips(outputs, &encoding->slots[item % encoding->slot_count].task, error))
    return false;
  outputs->reporter->progress(outputs->reporter->context, ++encoding->statistics->frames_rendered,
                              frame_range_count(outputs->range));
  return true;
}

static bool overwrites(const char *output, const char *input, int frame) {
  char paths[2][PATH_CAPACITY];
  struct stat files[2];
  sequence_path(output, frame, paths[0]);
  sequence_path(input, frame, paths[1]);
  return stat(paths[0], &files[0]) == 0 && stat(paths[1], &files[1]) == 0 &&
         files[0].st_dev == files[1].st_dev && files[0].st_ino == files[1].st_ino;
}

static bool prepare(Encoding *encoding, const Request *request, Error *error) {
  const Footage *footage = encoding->footage;
  const FrameRange range = request->frames.step ? request->frames : footage->frames;
  if (!footage_check(footage, range, error)) return false;
  for (int index = 0; index < request->output_count; index++)
    if (overwrites(request->outputs[index], footage->path, range.first))
      return REJECT(error, "%s is the input; write to another name", request->outputs[index]);
  Image motion = {0};
  const Wishes wishes = {.patterns = request->outputs,
                         .count = request->output_count,
                         .range = range,
                         .force = request->force,
                         .existing = &footage->format,
                         .with_motion =
                             footage_read_motion(footage, range.first, &motion, &(Error){0})};
  free(motion.pixels);
  if (!outputs_plan(&encoding->outputs, &wishes, error)) return false;
  for (int index = 0; !wishes.with_motion && index < request->output_count; index++)
    if (encoding->outputs.outputs[index].kind == OUTPUT_FLIPBOOK)
      report_note(&request->shot.reporter,
                  "%s gets no motion vectors, which need EXR frames with the motion pass",
                  request->outputs[index]);
  return true;
}

static void run_line(Encoding *encoding, Error *error) {
  Outputs *outputs = &encoding->outputs;
  const Station stations[] = {{read_station, encoding->footage->kind == FOOTAGE_VIDEO},
                              {stills_station, false},
                              {clips_station, true}};
  encoding->slot_count = outputs_slot_count(outputs);
  const Line line = {stations, COUNT_OF(stations), frame_range_count(outputs->range),
                     encoding->slot_count, encoding};
  outputs_begin(outputs, NULL);
  outputs->reporter->progress(outputs->reporter->context, 0, line.item_count);
  pool_run_line(outputs->pool, &line, error);
  outputs_finish(outputs, error);
  for (Slot *slot = encoding->slots; slot < encoding->slots + encoding->slot_count; slot++) {
    free(slot->read.pixels);
    for (int index = 0; index < outputs->picture_count; index++)
      free(slot->task.pictures[index].image.pixels);
  }
}

bool encode_run(const Footage *footage, Scene *scene, const Request *request,
                Statistics *statistics, Error *error) {
  *statistics = (Statistics){.device = "cpu"};
  memcpy(scene->size_px, footage->size_px, sizeof scene->size_px);
  Pool *pool = pool_create(request->threads, error);
  Encoding *encoding = pool ? memory_zeroed(1, sizeof *encoding, error) : NULL;
  if (encoding) {
    encoding->footage = footage;
    encoding->statistics = statistics;
    encoding->outputs.scene = scene;
    encoding->outputs.pool = pool;
    encoding->outputs.reporter = &request->shot.reporter;
    if (prepare(encoding, request, error)) run_line(encoding, error);
    statistics_account(statistics, pool);
  }
  free(encoding);
  pool_destroy(pool);
  return !error->status;
}
