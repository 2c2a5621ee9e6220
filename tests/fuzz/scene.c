#include "scene/scene.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  Error error = {0};
  Scene *scene = scene_parse("fuzz.yaml", (const char *)bytes, size, NULL, 0, &error);
  check_outcome(scene, &error);
  scene_free(scene);
  return 0;
}
