#include "formats/camera_poses.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  Error error = {0};
  Poses poses = {0};
  check_outcome(chan_parse("fuzz.chan", &(Mapping){bytes, size}, (int)(size % 6), &poses, &error),
                &error);
  free(poses.poses);
  return 0;
}
