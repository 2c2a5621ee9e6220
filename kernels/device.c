#include "device.h"

#include "base/memory.h"

#include <stdlib.h>

void device_destroy(Device *device) {
  if (device) device->operations->destroy(device);
}

bool device_ok(Device *device) { return !interrupted(&device->error) && !device->error.status; }

bool device_finish(Device *device, Error *error) {
  if (device_ok(device)) device->operations->wait(device);
  if (device_ok(device)) return true;
  error_set(error, device->error.status, "%s", device->error.message);
  return false;
}

void *device_reserve(Device *device, Buffer *buffer, size_t bytes) {
  if (!device_ok(device) || (buffer->data && bytes <= buffer->bytes)) return buffer->data;
  // What has grown once will grow again.
  if (buffer->data) bytes += bytes / 4;
  device_release(device, buffer);
  buffer->data = device->operations->allocate(device, bytes);
  buffer->bytes = buffer->data ? bytes : 0;
  device->reserved_bytes += buffer->bytes;
  device_clear(device, buffer->data, bytes);
  return buffer->data;
}

void device_release(Device *device, Buffer *buffer) {
  if (buffer->data) device->operations->release(device, buffer->data);
  if (buffer->data) device->reserved_bytes -= buffer->bytes;
  *buffer = (Buffer){0};
}

void device_clear(Device *device, void *data, size_t bytes) {
  if (device_ok(device) && bytes) device->operations->clear(device, data, bytes);
}

void device_copy(Device *device, void *to, const void *from, size_t bytes) {
  if (device_ok(device) && bytes) device->operations->copy(device, to, from, bytes);
}

void device_scan(Device *device, int32_t *values, int count) {
  if (device_ok(device) && count) device->operations->scan(device, values, count);
}

void device_sort(Device *device, Sort *sort) {
  if (device_ok(device) && sort->count) device->operations->sort(device, sort);
}

void device_run(Device *device, KernelId kernel, const void *job, int count) {
  if (device_ok(device) && count) device->operations->run(device, kernel, job, count);
}

void device_allocate_particles(Device *device, Particles *particles) {
  const bool wanted = device_ok(device) && particles->count;
  particles_attach(
      particles, wanted ? device->operations->allocate(device, particles_bytes(particles)) : NULL);
  particles->on_device = !device->shares_host_memory;
}

void device_move_particles(Device *device, Particles *particles, bool to_device) {
  if (device->shares_host_memory || particles->on_device == to_device) return;
  Particles moved = *particles;
  if (to_device)
    device_allocate_particles(device, &moved);
  else
    particles_allocate(&moved, &device->error);
  device_copy(device, moved.values[CHANNEL_X], particles->values[CHANNEL_X],
              particles_bytes(&moved));
  device_free_particles(device, particles);
  *particles = moved;
}

void device_free_particles(Device *device, Particles *particles) {
  float *block = particles->values[CHANNEL_X];
  if (block && particles->on_device)
    device->operations->release(device, block);
  else
    free(block);
  *particles = (Particles){0};
}
