#pragma once
#include "cli/options.h"

extern const Command RENDER_COMMAND, BAKE_COMMAND, PATHS_COMMAND, STUDIO_COMMAND, SCENES_COMMAND,
    KEYS_COMMAND;
