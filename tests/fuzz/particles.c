// For the format that FUZZ_FORMAT names: ply, prt or csv.
#include "formats/particle_file.h"
#include "fuzz.h"
#include "model/settings.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  const ImportSettings settings = {.radius_m = 1,
                                   .size = (int)(size % 3) - 1,
                                   .scale = size % 2 ? NAN : 0.5,
                                   .up = (int)(size / 3 % 3) - 1,
                                   .layer = (int)(size / 9 % 3) - 1};
  char path[32];
  snprintf(path, sizeof path, "fuzz.%s", getenv("FUZZ_FORMAT"));
  Error error = {0};
  Particles particles;
  check_outcome(particle_file_parse(path, &(Mapping){bytes, size}, &settings, &particles, &error),
                &error);
  for (int channel = 0; channel < CHANNEL_COUNT; channel++)
    for (int item = 0; particles.values[channel] && item < particles.count; item++)
      if (!isfinite(particles.values[channel][item])) abort();
  free(particles.values[CHANNEL_X]);
  return 0;
}
