#include "pipeline/assets.h"

#include "formats/png_read.h"

bool assets_load(Scene *scene, Error *error) {
  for (Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++)
    if (*layer->style.file && !layer->style.image &&
        !(layer->style.image = png_read_rgba(layer->style.file, layer->style.image_size_px, error)))
      return false;
  return true;
}
