// What the readers of camera files give.
#pragma once
#include "formats/camera_file.h"

// In the file's own axes and unit.
typedef struct {
  double frame;
  double eye[3], forward[3], right[3];
  double fov_degrees; // vertical; 0 if the file has none
} Pose;

// Starts zeroed. The caller frees the poses, which are by rising frame.
typedef struct {
  int count;
  Pose *poses;
  double extent; // the height of an orthographic view, or 0
} Poses;

bool chan_parse(const char *path, const Mapping *file, int order, Poses *poses, Error *error);
bool gltf_camera_read(const char *path, double fps, Poses *poses, Error *error);
