// The two faults that Wiggs judged by eye: embers that bunch at one height, and paths with corners.
#pragma once
#include "model/particles.h"
#include "model/settings.h"

enum { HEIGHT_BINS = 2048, TURN_BINS = 1800, FOLLOWED_EMBERS = 1 << 14 };

// Where an ember was last seen.
typedef struct {
  int layer, frame; // the second is 0 if none has been
  float id, age_s;
  double position_m[3], heading[3];
  bool has_heading; // its velocity, or failing that its travel since the frame before
} Sighting;

typedef struct {
  int frame_count;
  double bin_m; // doubles when an ember goes past the last bin; the middle bin starts at z = 0
  double ember_count, heights[HEIGHT_BINS];
  double turn_count, turns[TURN_BINS], turn_degrees[TURN_BINS]; // how many, and their sum
  Sighting followed[FOLLOWED_EMBERS];                           // a sample, if there are more
} Embers;

bool layer_has_embers(const Layer *layer);
// `embers` starts zeroed. The layers with embers must be in host memory.
void embers_add(Embers *embers, const Scene *scene, const Particles *layers, double interval_s);

// The height below which this share of the embers is.
double embers_height_m(const Embers *embers, double share);
// The share of the embers between two heights.
double embers_between(const Embers *embers, double low_m, double high_m);

typedef struct {
  double factor;   // 1 is even, and 10 is all in one band
  double height_m; // of the middle of that band
} Bunching;

// The fullest band that is a tenth as tall as the middle 98% of the embers, against an even spread.
Bunching embers_bunching(const Embers *embers);

// Turns are from one frame's heading to the next's. All three are NaN if none was seen.
double embers_turns_between(const Embers *embers, double low_degrees, double high_degrees);
double embers_mean_turn_degrees(const Embers *embers);
// The share of all turning that the sharpest twentieth of the turns do: 0.05 for a circle, and 1
// for straight lines with corners.
double embers_cornering(const Embers *embers);
