#include "pipeline/assets.h"

#include "formats/camera_file.h"
#include "formats/mesh_file.h"
#include "formats/png_read.h"
#include "shapes/shapes.h"
#include "sim/method.h"

bool assets_load(Scene *scene, Error *error) {
  for (Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++)
    if (*layer->style.file && !layer->style.image &&
        !(layer->style.image = png_read_rgba(layer->style.file, layer->style.image_size_px, error)))
      return false;
  for (Object *object = scene->objects; object < scene->objects + scene->object_count; object++)
    if ((*object->file && !object->mesh.facets &&
         !mesh_file_read(object->file, object->up, &object->mesh, error)) ||
        !object_shape(object, error))
      return false;
  CameraSettings *camera = &scene->camera;
  if (*camera->file && !camera->file_read &&
      !camera_file_read(
          scene, (CameraFileSettings){camera->file_scale, camera->file_up, camera->file_order},
          error))
    return false;
  camera->file_read = true;
  methods_settle(scene);
  return true;
}
