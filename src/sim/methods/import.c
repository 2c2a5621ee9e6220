// Particles from files. Nothing is simulated; the pipeline reads them.
#include "sim/methods/import.h"

#include "sim/method.h"

#define FIELD(name) offsetof(ImportSettings, name)
static const Parameter PARAMETERS[] = {
    {"file", PARAMETER_PATH, 0, FIELD(file), NULL, 0, 0, "",
     "A PLY file, or a sequence with #### or %04d for the frame number."},
    {"radius", PARAMETER_NUMBER, AUTOMATIC, FIELD(radius_m), "auto", 1e-9, 1e9, "m",
     "For files that give none. `auto` follows the spacing of the points."},
    {"temperature", PARAMETER_NUMBER, 0, FIELD(temperature_k), "1450", 0, 1e6, "K",
     "For files that give none."},
    {0}};

const Method IMPORT = {.name = "import",
                       .help = "Particles from PLY files.",
                       .parameters = PARAMETERS,
                       .settings_size = sizeof(ImportSettings)};
