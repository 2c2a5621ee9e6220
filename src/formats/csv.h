// Reads particles from a table with a row of headings.
#pragma once
#include "formats/columns.h"

bool csv_parse(const char *path, const Mapping *file, Columns *columns, Error *error);
