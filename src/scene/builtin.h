// The files in scenes/, compiled in by tools/embed.py.
#pragma once

typedef struct {
  const char *name;
  const char *text; // its first line is a comment that describes it
} BuiltinScene;

extern const BuiltinScene BUILTIN_SCENES[]; // ends in a NULL name
