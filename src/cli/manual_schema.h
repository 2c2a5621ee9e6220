#pragma once

// Prints a JSON Schema for scenes, from the tables of keys.
void print_schema(void);
