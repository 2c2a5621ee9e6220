#include "render/develop.h"

#include "base/memory.h"

#include <stdlib.h>

static size_t image_bytes(const Image *image) {
  return image->row_bytes * (size_t)image->height_px;
}

void picture_develop(Device *device, const Scene *scene, Planes planes, Planes plate,
                     Picture *picture) {
  Image *image = &picture->image;
  Develop job = {.image = planes,
                 .format = image->format,
                 .plate = plate,
                 .filmic = scene->film.tone == TONE_FILMIC};
  for (int channel = 0; channel < 3; channel++)
    job.background[channel] = (float)scene->output.background.colour[channel];
  const size_t old_bytes = image_bytes(image);
  image->width_px = scene->size_px[0];
  image->height_px = scene->size_px[1];
  image->row_bytes = (size_t)job.image.row * (size_t)image->format.depth_bits / 2;
  if (!image->pixels || image_bytes(image) != old_bytes) {
    free(image->pixels);
    image->pixels = memory_aligned(image_bytes(image), &device->error);
  }
  job.words = device->shares_host_memory
                  ? (void *)image->pixels
                  : device_reserve(device, &picture->staged, image_bytes(image));
  run_film_develop(device, &job, job.image.row * image->height_px);
}

bool picture_fetch(Device *device, Picture *picture, Error *error) {
  if (picture->staged.data)
    device_copy(device, picture->image.pixels, picture->staged.data, image_bytes(&picture->image));
  return device_finish(device, error);
}

void picture_release(Device *device, Picture *picture) {
  free(picture->image.pixels);
  device_release(device, &picture->staged);
}
