// Triangles, in an object's own space, and the hierarchy of boxes that rays search.
#pragma once
#include <stdint.h>

enum { MAX_TRIANGLES = 2000000 };

typedef struct {
  float position_m[3];
  float normal[3];
  float grain_m[3]; // where its material is looked up; wood's grain runs along the third axis
  float tone;       // from 0 to 1, and different for each piece of a pile
  float heat;       // its share of the object's glow
  float cut;        // 1 on the sawn end of a log
} Vertex;

// Anticlockwise from outside.
typedef struct {
  Vertex corners[3];
} Facet;

// A ray that meets a box goes on to the next in the list, and one that misses it to `skip`.
typedef struct {
  float low_m[3], high_m[3];
  int32_t skip;
  int32_t facets; // of a leaf: 8 times the first, plus their number; else 0
} MeshBox;

typedef struct {
  int facet_count, facet_room, box_count;
  Facet *facets;
  MeshBox *boxes; // the first holds all
} Mesh;
