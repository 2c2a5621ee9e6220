// A camera from a .chan or glTF file.
#pragma once
#include "model/settings.h"

typedef struct {
  double scale; // metres in the file's unit
  int up;       // UpAxis, of a .chan
  int order;    // of a .chan's rotations, among CHAN_ORDERS; the first is Nuke's
} CameraFileSettings;

// Reads `scene->camera.file` into the camera's eye, look_at, roll and fov, and their tracks.
bool camera_file_read(Scene *scene, CameraFileSettings settings, Error *error);
