// Particles from files. Nothing is simulated; the pipeline reads them.
#include "sim/methods/import.h"

#include "sim/method.h"

#define FIELD(name) offsetof(ImportSettings, name)
static const Parameter PARAMETERS[] = {
    {"file", PARAMETER_PATH, 0, FIELD(file), NULL, 0, 0, "",
     "A PLY, PRT or CSV file, or a sequence with #### or %04d for the frame number."},
    {"radius", PARAMETER_NUMBER, AUTOMATIC, FIELD(radius_m), "auto", 1e-9, 1e9, "m",
     "For files that give none. `auto` follows the spacing of the points."},
    {"temperature", PARAMETER_NUMBER, 0, FIELD(temperature_k), "1450", 0, 1e6, "K",
     "For files that give none."},
    {"size", PARAMETER_CHOICE, AUTOMATIC, FIELD(size), "auto", 0, 0, "radius|diameter",
     "What the file's `radius`, `pscale` or `size` measures. `auto` takes the first two as radii, "
     "and does not guess the third."},
    {"scale", PARAMETER_NUMBER, AUTOMATIC, FIELD(scale), "auto", 1e-9, 1e9, "m",
     "The file's unit of length, as 0.01 for centimetres. `auto` is what a PRT says, or else 1."},
    {"up", PARAMETER_CHOICE, AUTOMATIC, FIELD(up), "auto", 0, 0, "y|z",
     "The file's upward axis. `auto` is what a PRT says, or else z."},
    {"layer", PARAMETER_INTEGER, AUTOMATIC, FIELD(layer), "auto", 0, MAX_LAYERS - 1, "",
     "Takes only the particles whose `layer` is this, as from an export. `auto` takes all."},
    {0}};

const Method IMPORT = {.name = "import",
                       .help = "Particles from PLY, Krakatoa PRT or CSV files.",
                       .parameters = PARAMETERS,
                       .settings_size = sizeof(ImportSettings)};
