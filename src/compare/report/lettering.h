// Text on a cairo surface, in whichever fonts have its letters.
#pragma once
#include <pango/pangocairo.h>

// Wraps at `width`, and ends in an ellipsis after `most_lines`. Release it with g_object_unref().
PangoLayout *lettering_create(cairo_t *cairo, const char *text, double size, double width,
                              int most_lines);
void lettering_size(PangoLayout *layout, double size[2]);
