// What the page builds itself from.
#pragma once
#include <jansson.h>

// The parameter tables, the methods and the output formats.
json_t *schema_to_json(void);
// The built-in scenes, and the scene files in `folder`.
json_t *gallery_to_json(const char *folder);
