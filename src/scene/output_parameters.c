// The keys that say how frames are delivered.
#include "model/settings.h"
#include "scene/parameters.h"

#define OUTPUT(name) offsetof(Scene, output.name)
const Parameter OUTPUT_PARAMETERS[] = {
    {"output.depth", PARAMETER_INTEGER, AUTOMATIC, OUTPUT(depth_bits), "auto", 8, 32, "bits",
     "8, 16 or 32 a channel. `auto` is 8 for PNG and 16 for TIFF. Video is always 8."},
    {"output.background", PARAMETER_BACKGROUND, AUTOMATIC, OUTPUT(background), "auto", 0, 1e6, "",
     "`transparent`, or a linear [r, g, b]. `auto` is transparent for TIFF and black elsewhere."},
    {0}};
