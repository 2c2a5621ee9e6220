// Reads Krakatoa's PRT files, versions 1.0 and 1.1.
#pragma once
#include "formats/columns.h"

bool prt_parse(const char *path, const Mapping *file, Columns *columns, Error *error);
