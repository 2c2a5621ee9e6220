#include "scene/parameters.h"

#include "base/sequence.h"
#include "model/settings.h"

#define SCENE(name) offsetof(Scene, name)
const Parameter SCENE_PARAMETERS[] = {
    {"version", PARAMETER_INTEGER, 0, SCENE(version), "1", 1, SCENE_VERSION, "",
     "Of the scene format."},
    {"size", PARAMETER_SIZE, 0, SCENE(size_px), "[1920, 1080]", 1, MAX_IMAGE_SIDE, "px",
     "Width and height."},
    {"fps", PARAMETER_NUMBER, SIMULATED, SCENE(fps), "24", 0.1, 10000, "/s",
     "Frames a second. The fire is the same at any rate, so a high one is slow motion."},
    {"frames", PARAMETER_INTEGER, AUTOMATIC, SCENE(frames), "auto", 1, MAX_FRAME, "",
     "How many to render without --frames. `auto` is all of an imported sequence, 1 for a single "
     "imported file, and otherwise 120."},
    {"seed", PARAMETER_INTEGER, SIMULATED, SCENE(seed), "1", 0, 2147483647, "",
     "Another seed gives another fire of the same kind."},
    {"camera.eye", PARAMETER_VECTOR, AUTOMATIC, SCENE(camera.eye_m), "[0, -3, 0.6]", -1e12, 1e12,
     "m", "Where the camera is. `auto` stands back until the imported particles fit."},
    {"camera.look_at", PARAMETER_VECTOR, AUTOMATIC, SCENE(camera.look_at_m), "[0, 0, 0.6]", -1e12,
     1e12, "m",
     "The point in the middle of the picture. `auto` is the middle of the imported particles."},
    {"camera.fov", PARAMETER_NUMBER, 0, SCENE(camera.fov_degrees), "30", 0.001, 175, "degrees",
     "The vertical field of view."},
    {"air.wind", PARAMETER_VECTOR, SIMULATED, SCENE(air.wind_m_per_s), "[0, 0, 0]", -30, 30, "m/s",
     "The air's velocity far from the fire."},
    {"air.resolution", PARAMETER_NUMBER, SIMULATED, SCENE(air.resolution), "1", 0.25, 8, "",
     "How fine the lattice is; 1 is 25 cells across a flame's bed. Cost grows with its fourth "
     "power."},
    {"air.cell_budget", PARAMETER_INTEGER, SIMULATED, SCENE(air.cell_budget), "2000000", 10000,
     200000000, "",
     "The most cells in the lattice, at 96 bytes each. Cells grow to keep within it."},
    {"air.eddy_viscosity", PARAMETER_NUMBER, SIMULATED, SCENE(air.eddy_viscosity), "0.13", 0, 0.5,
     "", "Smagorinsky's constant. More gives calmer air."},
    {"air.courant", PARAMETER_NUMBER, SIMULATED, SCENE(air.courant), "0.3", 0.02, 2, "",
     "Cells crossed in a lattice step at the expected top speed. Above about 0.4 the lattice goes "
     "unstable."},
    {"film.exposure", PARAMETER_NUMBER, 0, SCENE(exposure_stops), "0", -30, 30, "stops",
     "Each one doubles the fire's light."},
    {"film.tone", PARAMETER_CHOICE, 0, SCENE(tone), "filmic", 0, 0, "filmic|clip",
     "The tone curve for 8 and 16 bits. `clip` is plain sRGB, cut off at 1."},
    {"output.depth", PARAMETER_INTEGER, AUTOMATIC, SCENE(depth_bits), "auto", 8, 32, "bits",
     "8, 16 or 32 a channel. `auto` is 8 for PNG and 16 for TIFF. Video is always 8."},
    {"output.background", PARAMETER_BACKGROUND, AUTOMATIC, SCENE(background), "auto", 0, 1e6, "",
     "`transparent`, or a linear [r, g, b]. `auto` is transparent for TIFF and black elsewhere."},
    {0}};

#define LAYER(name) offsetof(Layer, name)
const Parameter LAYER_PARAMETERS[] = {
    {"draw", PARAMETER_CHOICE, 0, LAYER(draw), "volume", 0, 0, "volume",
     "How particles are drawn."},
    {"shade.model", PARAMETER_CHOICE, AUTOMATIC, LAYER(shade.model), "ramp", 0, 0,
     "ramp|flame|colour",
     "What gives the colour. `auto` is `colour` for imported particles that have colours and no "
     "temperature, else `ramp`."},
    {"shade.falloff", PARAMETER_CHOICE, 0, LAYER(shade.falloff), "smoothstep", 0, 0,
     "smoothstep|biweight", "How density falls from a sphere's centre to its rim."},
    {"shade.extinction", PARAMETER_NUMBER, AUTOMATIC, LAYER(shade.extinction_per_m), "4", 0, 1e12,
     "/m",
     "Opacity at density 1, or for `flame` within the sheet. `auto` makes imported particles "
     "nearly opaque."},
    {"shade.ramp", PARAMETER_RAMP, AUTOMATIC, LAYER(shade.ramp),
     "[[900, 0, 0, 0], [1400, 1, 0.2, 0], [2000, 4, 2.4, 0.6]]", -1e9, 1e9, "",
     "For `ramp`: rows of kelvin and linear R, G, B, by rising temperature. `auto` fits imported "
     "temperatures that are not a fire's in kelvin."},
    {"shade.brightness", PARAMETER_NUMBER, 0, LAYER(shade.brightness_per_m), "22", 0, 1e9, "/m",
     "For `flame`: the luminance of a metre of sheet at the reference temperature."},
    {"shade.reference", PARAMETER_NUMBER, 0, LAYER(shade.reference_k), "1800", 600, 20000, "K",
     "For `flame`: the temperature that has that brightness."},
    {"shade.contrast", PARAMETER_NUMBER, 0, LAYER(shade.contrast), "0.6", 0, 1, "",
     "For `flame`: the power to which a blackbody's luminance is raised. 1 is physical; less keeps "
     "cool tips visible."},
    {"shade.sheet", PARAMETER_NUMBER, 0, LAYER(shade.sheet_density), "0.3", 1e-9, 1e9, "",
     "For `flame`: the summed density at which fuel burns."},
    {"shade.sheet_width", PARAMETER_NUMBER, 0, LAYER(shade.sheet_width), "0.5", 0.05, 0.95, "",
     "For `flame`: the sheet's half-width, as a share of the square root of that density. Less is "
     "crisper."},
    {"shade.core", PARAMETER_NUMBER, 0, LAYER(shade.core), "0.08", 0, 1, "",
     "For `flame`: how brightly the fuel inside the sheet glows, against the sheet."},
    {0}};
