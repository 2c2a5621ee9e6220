// One row of the parameter table, which drives parsing, --set, the reference page and cache keys.
#pragma once
#include <stddef.h>
#include <string.h>

enum { NAME_CAPACITY = 64 };

typedef enum {
  PARAMETER_NUMBER,     // double
  PARAMETER_INTEGER,    // int
  PARAMETER_PAIR,       // double[2], the lower first
  PARAMETER_VECTOR,     // double[3]
  PARAMETER_SIZE,       // int[2]
  PARAMETER_CHOICE,     // int, an index into `choices`
  PARAMETER_CHOICES,    // int, with a bit for each that is chosen
  PARAMETER_PATH,       // char[PATH_CAPACITY]
  PARAMETER_NAME,       // char[NAME_CAPACITY]: an object's
  PARAMETER_RAMP,       // Ramp
  PARAMETER_BACKGROUND, // Background
} ParameterType;

enum {
  SIMULATED = 1, // changes the particles, so it is part of the cache key
  AUTOMATIC = 2, // also takes `auto`, which leaves NaN, or -1 in the field's first int
  KEYABLE = 4,   // a number, pair or vector that also takes keyframes
};

typedef struct {
  const char *key; // dotted; NULL ends a table
  ParameterType type;
  unsigned flags;
  size_t offset; // of the field in its settings struct
  const char
      *initial; // the default, as YAML; NULL if the key is required, and empty if it is optional
  double minimum, maximum;
  const char *unit; // for a choice: the names, separated by |
  const char *help;
} Parameter;

typedef struct {
  const char *key, *value; // the value is YAML; a NULL key ends a list
} KeyValue;

// The default that `changes` gives the parameter, if any, else its own.
static inline const char *parameter_default(const Parameter *parameter, const KeyValue *changes) {
  for (; changes && changes->key; changes++)
    if (strcmp(changes->key, parameter->key) == 0) return changes->value;
  return parameter->initial;
}
