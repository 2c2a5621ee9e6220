#include "cli/options.h"

#include "base/memory.h"
#include "base/text.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  int code;
  const char *name, *value, *help;
} FLAGS[] = {
    {'o', "output", "OUT",
     "the extension picks the format; #### or %04d is the frame number; may be repeated"},
    {'f', "frames", "7|1-48|1-240x4", "one frame, a range, or every fourth of a range"},
    {'z', "size", "1920x1080", "the picture's size"},
    {'q', "quality", "draft|good|final", "of the rendering only; the default is good"},
    {'s', "set", "KEY=VALUE",
     "any scene key and a YAML value, as in camera.fov=25; may be repeated"},
    {'c', "cache", "DIR", "use and fill a folder of precalculated frames"},
    {'d', "device", "auto|cpu|cuda", "where to simulate and render"},
    {'t', "threads", "N", "the default is one per core"},
    {'l', "lanes", "NAME", "avx512, avx2, baseline or scalar; the default is the widest that runs"},
    {'j', "stats", "FILE", "write counts and the CPU time of each stage as JSON"},
    {'F', "force", NULL, "overwrite files that Brazier did not write"},
    {'Q', "quiet", NULL, "print only errors"},
    {'h', "help", NULL, "print this"},
    {'V', "version", NULL, "print the version"}};

Flag options_shared_flag(int index) {
  return index < COUNT_OF(FLAGS) ? (Flag){FLAGS[index].name, FLAGS[index].value, FLAGS[index].help}
                                 : (Flag){0};
}

static void print_flag(const char *short_form, Flag flag) {
  char usage[128];
  snprintf(usage, sizeof usage, "%s--%s %s", short_form, flag.name, flag.value ? flag.value : "");
  printf("  %-27s %s\n", usage, flag.help);
}

void options_print_help(const Command *const *commands) {
  for (int index = 0; index < COUNT_OF(FLAGS); index++)
    print_flag(FLAGS[index].code == 'o' ? "-o, " : "", options_shared_flag(index));
  for (; *commands; commands++) {
    if ((*commands)->flags) printf("\nFor %s:\n", (*commands)->name);
    for (const Flag *flag = (*commands)->flags; flag && flag->name; flag++) print_flag("", *flag);
  }
}

static bool parse_size(const char *text, Options *options, Error *error) {
  const char *rest = text;
  int width = 0, height = 0;
  if (!text_read_count(&rest, 0, MAX_IMAGE_SIDE, &width) ||
      !text_read_count(&rest, 'x', MAX_IMAGE_SIDE, &height) || *rest || !width || !height)
    return REJECT(error, "--size needs WIDTHxHEIGHT, each from 1 to %d, not '%s'", MAX_IMAGE_SIDE,
                  text);
  snprintf(options->size_override, sizeof options->size_override, "size=[%d, %d]", width, height);
  return true;
}

// The place of `text` among the names that a flag's help shows, or -1.
static int parse_choice(const char *name, const char *choices, const char *text, Error *error) {
  const int choice = text_choice(choices, text);
  if (choice < 0)
    error_set(error, STATUS_BAD_INPUT, "--%s needs %s, not '%s'", name, choices, text);
  return choice;
}

static bool parse_count(const char *name, const char *text, int most, int *count, Error *error) {
  const char *rest = text;
  return (text_read_count(&rest, 0, most, count) && !*rest && *count > 0) ||
         REJECT(error, "--%s needs a number from 1 to %d, not '%s'", name, most, text);
}

static const Flag *find_flag(const Command *command, const char *name) {
  for (const Flag *flag = command->flags; flag && flag->name; flag++)
    if (strcmp(flag->name, name) == 0) return flag;
  return NULL;
}

const char *options_value(const Options *options, const char *name) {
  for (int index = options->given_count - 1; index >= 0; index--)
    if (strcmp(options->given[index].key, name) == 0) return options->given[index].value;
  return NULL;
}

bool options_count(const Options *options, const char *name, int most, int *count, Error *error) {
  const char *text = options_value(options, name);
  return !text || parse_count(name, text, most, count, error);
}

bool options_choice(const Options *options, const char *name, int *choice, Error *error) {
  const char *text = options_value(options, name);
  return !text ||
         (*choice = parse_choice(name, find_flag(options->command, name)->value, text, error)) >= 0;
}

static bool choose_command(Options *options, const Command *const *commands, const char *word,
                           Error *error) {
  Suggestion near = {.typed = word};
  for (; *commands; commands++) {
    if (strcmp(word, (*commands)->name) == 0) return (options->command = *commands);
    suggestion_offer(&near, (*commands)->name);
  }
  if (*near.best) return REJECT(error, "unknown command '%s'; did you mean '%s'?", word, near.best);
  return REJECT(error, "unknown command '%s'; --help lists them", word);
}

static bool add_word(Options *options, const Command *const *commands, const char *word,
                     Error *error) {
  const Command *command = options->command;
  if (!command) return choose_command(options, commands, word, error);
  if (options->word_count == command->most_words && command->most_words == 1)
    return REJECT(error, "unexpected '%s': give one, and write a sequence with #### for its number",
                  word);
  if (options->word_count == command->most_words)
    return REJECT(error, "unexpected '%s': %s takes at most %d", word, command->name,
                  command->most_words);
  options->words[options->word_count++] = word;
  options->subject = options->words[0];
  return true;
}

static bool apply_flag(int flag, const char *value, Options *options, Error *error) {
  Request *request = &options->request;
  if (FLAGS[flag].value && !*value) return REJECT(error, "--%s needs a value", FLAGS[flag].name);
  switch (FLAGS[flag].code) {
  case 'o':
    if (request->output_count == MAX_OUTPUTS)
      return REJECT(error, "more than the limit of %d outputs", MAX_OUTPUTS);
    request->outputs[request->output_count++] = value;
    break;
  case 's':
    if (options->override_count == MAX_OVERRIDES)
      return REJECT(error, "more than the limit of %d --set", MAX_OVERRIDES);
    options->overrides[options->override_count++] = value;
    break;
  case 'f':
    return frame_range_parse(value, &request->frames, error);
  case 'z':
    return parse_size(value, options, error);
  case 't':
    return parse_count("threads", value, POOL_MAX_THREADS, &request->threads, error);
  case 'q':
    request->shot.quality = (Quality)parse_choice("quality", FLAGS[flag].value, value, error);
    break;
  case 'd':
    request->shot.device = (DeviceChoice)parse_choice("device", FLAGS[flag].value, value, error);
    break;
  case 'c':
    request->shot.cache_folder = value;
    break;
  case 'l':
    request->shot.lanes = value;
    break;
  case 'j':
    options->statistics_path = value;
    break;
  default:
    request->force |= FLAGS[flag].code == 'F';
    options->quiet |= FLAGS[flag].code == 'Q';
    options->help |= FLAGS[flag].code == 'h';
    options->version |= FLAGS[flag].code == 'V';
  }
  return !error->status;
}

static bool reject_flag(const char *word, const struct option *table, Error *error) {
  Suggestion near = {.typed = word + strspn(word, "-")};
  for (; table->name; table++) suggestion_offer(&near, table->name);
  if (*near.best) return REJECT(error, "unknown option '%s'; did you mean --%s?", word, near.best);
  return REJECT(error, "unknown option '%s'; --help lists them", word);
}

enum { OWN_FLAG = 256, MAX_FLAGS = 128 };

static void list_flags(const Command *const *commands, struct option table[MAX_FLAGS]) {
  int count = 0;
  for (; count < COUNT_OF(FLAGS); count++)
    table[count] =
        (struct option){FLAGS[count].name, FLAGS[count].value != NULL, NULL, FLAGS[count].code};
  for (; *commands; commands++)
    for (const Flag *flag = (*commands)->flags; flag && flag->name; flag++)
      table[count++] = (struct option){flag->name, flag->value != NULL, NULL, OWN_FLAG};
}

static bool add_own_flag(Options *options, const struct option *flag, Error *error) {
  if (options->given_count == MAX_OVERRIDES)
    return REJECT(error, "more than the limit of %d options", MAX_OVERRIDES);
  if (flag->has_arg && !*optarg) return REJECT(error, "--%s needs a value", flag->name);
  options->given[options->given_count++] = (KeyValue){flag->name, optarg ? optarg : ""};
  return true;
}

static bool check_own_flags(const Options *options, const Command *const *commands, Error *error) {
  for (int index = 0; options->command && index < options->given_count; index++) {
    const char *name = options->given[index].key;
    if (find_flag(options->command, name)) continue;
    while (!find_flag(*commands, name)) commands++;
    return REJECT(error, "--%s is for `brazier %s`", name, (*commands)->name);
  }
  return true;
}

bool options_parse(int count, char **arguments, const Command *const *commands, Options *options,
                   Error *error) {
  struct option table[MAX_FLAGS] = {{0}};
  list_flags(commands, table);
  options->request.shot.quality = QUALITY_GOOD;
  options->arguments = arguments;
  options->commands = commands;
  opterr = 0;
  for (int word = optind, code, found;
       (code = getopt_long(count, arguments, "-:o:h", table, &found)) != -1; word = optind) {
    if (code == ':') return REJECT(error, "%s needs a value", arguments[word]);
    if (code == '?') return reject_flag(arguments[word], table, error);
    if (code == 1 && !add_word(options, commands, optarg, error)) return false;
    if (code == OWN_FLAG && !add_own_flag(options, &table[found], error)) return false;
    for (int flag = 0; flag < COUNT_OF(FLAGS); flag++)
      if (FLAGS[flag].code == code && !apply_flag(flag, optarg ? optarg : "", options, error))
        return false;
  }
  for (; optind < count; optind++)
    if (!add_word(options, commands, arguments[optind], error)) return false;
  if (*options->size_override)
    options->overrides[options->override_count++] = options->size_override;
  return check_own_flags(options, commands, error);
}
