#pragma once
#include "cli/options.h"

bool command_render(Options *options, Error *error);
bool command_bake(Options *options, Error *error);
bool command_paths(Options *options, Error *error);
bool command_scenes(Options *options, Error *error);
bool command_keys(Options *options, Error *error);
