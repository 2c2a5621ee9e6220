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
    {"camera.projection", PARAMETER_CHOICE, 0, SCENE(camera.projection), "perspective", 0, 0,
     "perspective|orthographic", "An orthographic camera has parallel rays."},
    {"camera.extent", PARAMETER_NUMBER, AUTOMATIC, SCENE(camera.extent_m), "auto", 1e-9, 1e12, "m",
     "The height of an orthographic view. `auto` is what `fov` would show at `look_at`."},
    {"camera.near", PARAMETER_NUMBER, 0, SCENE(camera.near_m), "0", 0, 1e15, "m",
     "Nothing nearer than this depth is drawn."},
    {"camera.far", PARAMETER_NUMBER, 0, SCENE(camera.far_m), "1e15", 1e-9, 1e15, "m",
     "Nothing farther is drawn."},
    {"camera.orbit", PARAMETER_NUMBER, 0, SCENE(camera.orbit_degrees_per_s), "0", -36000, 36000,
     "degrees/s", "The eye circles the vertical through `look_at`, anticlockwise from above."},
    {"camera.shutter", PARAMETER_NUMBER, 0, SCENE(camera.shutter_degrees), "180", 0, 3600,
     "degrees", "How long a streak is exposed; 360 is a whole frame."},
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
    {0}};

#define LAYER(name) offsetof(Layer, name)
const Parameter LAYER_PARAMETERS[] = {
    {"draw", PARAMETER_CHOICE, 0, LAYER(draw), "volume", 0, 0,
     "volume|streaks|points|lines|triangles|sprites|crossed",
     "How particles are drawn. `style` applies to all but `volume`."},
    {"shade.model", PARAMETER_CHOICE, AUTOMATIC, LAYER(shade.model), "ramp", 0, 0,
     "ramp|flame|colour|ember|smoke",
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
     "For `flame` and `ember`: the luminance of a metre of sheet, or of an ember, at the reference "
     "temperature."},
    {"shade.reference", PARAMETER_NUMBER, 0, LAYER(shade.reference_k), "1800", 600, 20000, "K",
     "For `flame` and `ember`: the temperature that has that brightness."},
    {"shade.contrast", PARAMETER_NUMBER, 0, LAYER(shade.contrast), "0.6", 0, 1, "",
     "For `flame` and `ember`: the power to which a blackbody's luminance is raised. 1 is "
     "physical; less keeps "
     "cool tips visible."},
    {"shade.sheet", PARAMETER_NUMBER, 0, LAYER(shade.sheet_density), "0.3", 1e-9, 1e9, "",
     "For `flame`: the summed density at which fuel burns."},
    {"shade.sheet_width", PARAMETER_NUMBER, 0, LAYER(shade.sheet_width), "0.5", 0.05, 0.95, "",
     "For `flame`: the sheet's half-width, as a share of the square root of that density. Less is "
     "crisper."},
    {"shade.core", PARAMETER_NUMBER, 0, LAYER(shade.core), "0.08", 0, 1, "",
     "For `flame`: how brightly the fuel inside the sheet glows, against the sheet."},
    {"shade.colour", PARAMETER_VECTOR, 0, LAYER(shade.colour), "[0.25, 0.24, 0.23]", 0, 1e6, "",
     "For `smoke`: its linear R, G and B."},
    {"style.blend", PARAMETER_CHOICE, 0, LAYER(style.blend), "additive", 0, 0, "additive|over",
     "`additive` gives light and hides nothing; `over` hides what is behind."},
    {"style.opacity", PARAMETER_NUMBER, 0, LAYER(style.opacity), "1", 0, 1e6, "",
     "Times a particle's density and alpha, up to 1."},
    {"style.size", PARAMETER_NUMBER, 0, LAYER(style.size), "1", 1e-6, 1e6, "",
     "Times a particle's radius, for streaks, triangles, sprites and crossed quads."},
    {"style.width", PARAMETER_NUMBER, 0, LAYER(style.width_px), "2", 0.01, 1000, "px",
     "Of points and lines in a picture 1080 tall; other sizes scale it."},
    {"style.line_time", PARAMETER_NUMBER, 0, LAYER(style.line_s), "0.02", 0, 100, "s",
     "A line shows this much of a particle's travel."},
    {"style.texture", PARAMETER_CHOICE, 0, LAYER(style.texture), "soft", 0, 0,
     "soft|disc|ring|star|flame|smoke", "For sprites and crossed quads. `smoke` changes with age."},
    {"style.file", PARAMETER_PATH, 0, LAYER(style.file), "", 0, 0, "",
     "A PNG to use in its place, tinted by the particle's colour."},
    {"style.alpha", PARAMETER_CHOICE, 0, LAYER(style.alpha), "own", 0, 0, "own|darkness",
     "That file's opacity: its own alpha, or Hou's rule for dark smoke drawn on white."},
    {"thinning.distance", PARAMETER_NUMBER, 0, LAYER(thinning_m), "0", 0, 1e12, "m",
     "Level of detail. Beyond this depth fewer particles are drawn, each more opaque; 0 draws "
     "all."},
    {"thinning.least", PARAMETER_NUMBER, 0, LAYER(least_share), "0.2", 0.001, 1, "",
     "The smallest share that is drawn."},
    {0}};
