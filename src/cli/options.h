// The command line.
#pragma once
#include "model/parameter.h"
#include "pipeline/pipeline.h"

enum { MAX_OVERRIDES = 256, MAX_WORDS = 256 };

typedef struct Options Options;

// An option that only some commands take. Commands that share a name agree on whether it has a
// value.
typedef struct {
  const char *name;  // NULL ends a list
  const char *value; // as the help shows it, with choices between |; NULL for a switch
  const char *help;
} Flag;

typedef struct {
  const char *name, *usage, *help;
  int most_words;    // after its name
  const Flag *flags; // may be NULL
  bool (*run)(Options *options, Error *error);
} Command;

struct Options {
  const Command *command; // NULL if absent
  const Command *const *commands;
  char **arguments;                       // the whole command line, ending in NULL
  const char *words[MAX_WORDS], *subject; // the first of them, or NULL
  int word_count;
  Request request;
  const char *overrides[MAX_OVERRIDES + 1];
  int override_count;
  char size_override[64];
  const char *statistics_path;
  KeyValue given[MAX_OVERRIDES]; // the command's own flags, in order; a switch's value is empty
  int given_count;
  bool quiet, help, version;
};

// `options` starts zeroed, and points into `arguments` afterwards. `commands` ends in NULL.
bool options_parse(int count, char **arguments, const Command *const *commands, Options *options,
                   Error *error);
// The flags that every command takes. Past the last, the name is NULL.
Flag options_shared_flag(int index);
void options_print_help(const Command *const *commands);

// The last value given to one of the command's own flags, or NULL.
const char *options_value(const Options *options, const char *name);
// These leave their result alone if the flag is absent. A count runs from 1 to `most`.
bool options_count(const Options *options, const char *name, int most, int *count, Error *error);
bool options_choice(const Options *options, const char *name, int *choice, Error *error);
