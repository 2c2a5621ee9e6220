// The keys that say how frames are delivered.
#include "base/sequence.h"
#include "model/settings.h"
#include "scene/parameters.h"

#define OUTPUT(name) offsetof(Scene, output.name)
const Parameter OUTPUT_PARAMETERS[] = {
    {"output.depth", PARAMETER_INTEGER, AUTOMATIC, OUTPUT(depth_bits), "auto", 8, 32, "bits",
     "8, 16 or 32 a channel. `auto` is 8 for PNG and FFV1, and 16 for TIFF and EXR, where it means "
     "half floats. Other video has its own."},
    {"output.background", PARAMETER_BACKGROUND, AUTOMATIC, OUTPUT(background), "auto", 0, 1e6, "",
     "`transparent`, or a linear [r, g, b]. `auto` is transparent for TIFF and EXR, and black "
     "elsewhere."},
    {"output.codec", PARAMETER_CHOICE, AUTOMATIC, OUTPUT(codec), "auto", 0, 0, "h264|h265",
     "For .mp4, .mov and .mkv, whose own are H.264, ProRes 4444 and FFV1. H.265 has 10 bits."},
    {"output.colour_space", PARAMETER_CHOICE, 0, OUTPUT(colour_space), "rec709", 0, 0,
     "rec709|acescg", "The primaries of an EXR, which it is tagged with."},
    {"output.passes", PARAMETER_CHOICES, 0, OUTPUT(passes), "[]", 0, 0, PASS_NAMES,
     "More channels for EXR frames. `layers` is each layer's light alone."},
    {"output.loop", PARAMETER_INTEGER, 0, OUTPUT(loop_frames), "0", 0, MAX_FRAME, "frames",
     "Makes the particles repeat after this many frames, and renders that many; 0 is no loop."},
    {"output.flipbook.columns", PARAMETER_INTEGER, AUTOMATIC, OUTPUT(flipbook_columns), "0", 0,
     MAX_IMAGE_SIDE, "",
     "If not 0, a still with no #### in its name is an atlas of all the frames. `auto` is a square "
     "grid."},
    {"output.flipbook.padding", PARAMETER_INTEGER, 0, OUTPUT(flipbook_padding_px), "2", 0, 256,
     "px",
     "Each frame's edge is repeated this far on every side, so that filtering stays within its "
     "cell."},
    {"output.voxel", PARAMETER_NUMBER, AUTOMATIC, OUTPUT(voxel_m), "auto", 1e-6, 1e6, "m",
     "The size of an exported voxel. `auto` is 1/200 of the view's height at `camera.look_at`."},
    {0}};
