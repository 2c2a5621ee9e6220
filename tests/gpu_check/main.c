#include "gpu_check/gpu_check.h"

// gpu_check [small] [compare] [time] [lattice]. Exits 77 if there is no GPU, after timing the CPU
// if asked.
int main(int count, char **arguments) {
  bool compare = false, time = false, lattice = false;
  Devices devices = {0};
  for (int index = 1; index < count; index++) {
    devices.small |= strcmp(arguments[index], "small") == 0;
    compare |= strcmp(arguments[index], "compare") == 0;
    time |= strcmp(arguments[index], "time") == 0;
    lattice |= strcmp(arguments[index], "lattice") == 0;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  Error error = {0};
  devices.pool = pool_create(0, &error);
  require(devices.pool && (devices.cpu = cpu_device_create(devices.pool, NULL, &error)), &error);
  devices.gpu = cuda_device_create(&error);
  printf("%s against %s\n", devices.cpu->description,
         devices.gpu ? devices.gpu->description : error.message);
  const int status = !devices.gpu ? 77 : compare && compare_devices(&devices) > 0;
  if (time) time_devices(&devices);
  for (int width = 64; lattice && width <= 128; width *= 2) time_lattice(devices.cpu, width, 128);
  device_destroy(devices.gpu);
  device_destroy(devices.cpu);
  pool_destroy(devices.pool);
  return status;
}
