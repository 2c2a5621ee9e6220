// Writes a document's values back as YAML, or as JSON for the page.
#pragma once
#include "scene/document.h"

#include <jansson.h>
#include <stdio.h>

// On one line, with lists and maps in brackets.
void yaml_write_flow(FILE *out, const Value *value);
// Whether a person would give this value lines of its own: a layer, or a map of maps.
bool yaml_wants_lines(const Value *value);
// `key: value`, starting at the current column. Further lines begin with `newline` and `indent`
// spaces; with no `newline` it all goes on one line.
void yaml_write_entry(FILE *out, const char *key, const Value *value, const char *newline,
                      int indent);

// Every scalar becomes a string, as it was typed.
json_t *yaml_to_json(const Value *value);
