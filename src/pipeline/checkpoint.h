// Saves the simulation's state in the cache now and then, so that a later run need not start again.
#pragma once
#include "pipeline/shot.h"

// Starts zeroed but for the step.
typedef struct {
  int frame_step; // between the frames that are asked for
  int reached;    // the last frame that the simulation gave
} Checkpoints;

// In place of shot_simulate().
bool checkpoints_simulate(Checkpoints *checkpoints, Shot *shot, Frame *frame, Error *error);
