// The `ramp` and `colour` integrals as docs/rendering.md defines them: one ray at a time, in double
// precision and small steps. It shares no code with the renderer.
#pragma once
#include "model/particles.h"
#include "model/settings.h"

// Linear RGBA floats. Only every `stride`th pixel is integrated; the rest stay zero.
float *reference_picture(const Scene *scene, const Particles *layers, int stride);
