// Renders the viewport's pictures, one at a time, with the renderer that writes files.
#pragma once
#include "studio/server.h"
#include "studio/simulator.h"

typedef struct {
  char *text; // of the scene; owned
  char path[PATH_CAPACITY];
  char view[256]; // YAML for a camera in place of the scene's, or empty
  int size_px[2];
  Quality quality;
  int generation; // a new one reads the scene's files again
} Framing;

typedef struct {
  const Request *request;
  atomic_bool stop; // its owner sets this to abandon the picture, and clears it before the next
  Pool *pool;
  Framing framing; // the shot is kept while this stays the same
  Scene *scene;
  Shot shot;
  Picture picture;
} Painter;

typedef struct {
  Framing framing;
  int frame;
  bool lossless, arrows;
} Order;

bool painter_open(Painter *painter, const Request *request, Error *error);
void painter_close(Painter *painter);
// Takes over the sample's particles. Answers with facts about the picture, and a JPEG or a PNG.
bool painter_paint(Painter *painter, const Order *order, Sample *sample, Answer *answer,
                   Error *error);
