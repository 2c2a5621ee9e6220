// The host's side of a fire that spreads; kernels/source.h has the maths.
#pragma once
#include "sim/source.h"

// Finds the cells that `sites`, in host memory, lie in, and lights the first of them.
void fuel_bed_start(FuelBed *bed, MethodState *state, const Source *source, const Rows *sites);
void fuel_bed_step(FuelBed *bed, MethodState *state, const Pose *pose);
