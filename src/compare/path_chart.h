// Draws paths as Wiggs's path test does: along each axis and through the camera.
#pragma once
#include "sim/paths.h"

typedef enum { CHART_ALL, CHART_XY, CHART_XZ, CHART_YZ, CHART_CAMERA } ChartView;

typedef struct {
  const Scene *scene;
  const Paths *paths;
  ChartView view;
  const Method *method;
  const MethodState *state; // whose air is drawn as arrows; NULL for none
} PathChart;

// At the scene's size, in 8 bits. The caller frees `image->pixels`.
bool path_chart_draw(const PathChart *chart, Image *image, Error *error);
