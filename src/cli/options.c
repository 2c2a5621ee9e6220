#include "cli/options.h"

#include "base/memory.h"
#include "base/text.h"
#include "sim/paths.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  int code;
  const char *name, *value, *help;
} FLAGS[] = {
    {'o', "output", "OUT",
     "a .png, .tif or .mp4; #### or %04d is the frame number; may be repeated"},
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
    {'n', "count", "N", "paths: how many; the default is 20"},
    {'y', "layer", "NAME", "paths: whose; the default is `main`, or else the last simulated layer"},
    {'v', "view", "all|xy|xz|yz|camera", "paths: which to draw; the default is all four in one"},
    {'a', "arrows", NULL, "paths: also draw the lattice's velocity"},
    {'F', "force", NULL, "overwrite files that Brazier did not write"},
    {'Q', "quiet", NULL, "print only errors"},
    {'h', "help", NULL, "print this"},
    {'V', "version", NULL, "print the version"}};

void options_print_help(void) {
  for (int index = 0; index < COUNT_OF(FLAGS); index++) {
    char usage[64];
    snprintf(usage, sizeof usage, "%s--%s %s", FLAGS[index].code == 'o' ? "-o, " : "",
             FLAGS[index].name, FLAGS[index].value ? FLAGS[index].value : "");
    printf("  %-28s%s\n", usage, FLAGS[index].help);
  }
}

// Reads digits, if they follow `lead` (or anything, if that is 0), and moves past them.
static bool read_count(const char **text, char lead, int most, int *count) {
  if (lead && tolower((unsigned char)**text) != lead) return false;
  const char *digits = *text + (lead != 0);
  char *end;
  const long number = strtol(digits, &end, 10);
  if (!isdigit((unsigned char)*digits) || number > most) return false;
  *count = (int)number;
  *text = end;
  return true;
}

static bool parse_frames(const char *text, FrameRange *range, Error *error) {
  const char *rest = text;
  const bool begun = read_count(&rest, 0, MAX_FRAME, &range->first);
  range->last = range->first;
  range->step = 1;
  if (begun && read_count(&rest, '-', MAX_FRAME, &range->last))
    read_count(&rest, 'x', MAX_FRAME, &range->step);
  return (begun && !*rest && range->first <= range->last && range->step > 0) ||
         REJECT(error, "--frames needs 7, 1-48 or 1-240x4, rising and at most %d, not '%s'",
                MAX_FRAME, text);
}

static bool parse_size(const char *text, Options *options, Error *error) {
  const char *rest = text;
  int width = 0, height = 0;
  if (!read_count(&rest, 0, MAX_IMAGE_SIDE, &width) ||
      !read_count(&rest, 'x', MAX_IMAGE_SIDE, &height) || *rest || !width || !height)
    return REJECT(error, "--size needs WIDTHxHEIGHT, each from 1 to %d, not '%s'", MAX_IMAGE_SIDE,
                  text);
  snprintf(options->size_override, sizeof options->size_override, "size=[%d, %d]", width, height);
  return true;
}

// The place of `text` among the names that the flag's help shows, or -1.
static int parse_choice(int flag, const char *text, Error *error) {
  const int choice = text_choice(FLAGS[flag].value, text);
  if (choice < 0)
    error_set(error, STATUS_BAD_INPUT, "--%s needs %s, not '%s'", FLAGS[flag].name,
              FLAGS[flag].value, text);
  return choice;
}

static bool add_word(Options *options, const char *word, Error *error) {
  if (options->subject)
    return REJECT(error, "unexpected '%s': give one scene, and write a sequence as name.####.ply",
                  word);
  *(options->command ? &options->subject : &options->command) = word;
  return true;
}

static bool apply_flag(int flag, const char *value, Options *options, Error *error) {
  Request *request = &options->request;
  const char *rest = value;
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
    return parse_frames(value, &request->frames, error);
  case 'z':
    return parse_size(value, options, error);
  case 't':
    return (read_count(&rest, 0, POOL_MAX_THREADS, &request->threads) && !*rest &&
            request->threads > 0) ||
           REJECT(error, "--threads needs a number from 1 to %d, not '%s'", POOL_MAX_THREADS,
                  value);
  case 'n':
    return (read_count(&rest, 0, MAX_PATHS, &options->path_count) && !*rest &&
            options->path_count > 0) ||
           REJECT(error, "--count needs a number from 1 to %d, not '%s'", MAX_PATHS, value);
  case 'y':
    options->layer = value;
    break;
  case 'v':
    options->view = parse_choice(flag, value, error);
    break;
  case 'q':
    request->quality = (Quality)parse_choice(flag, value, error);
    break;
  case 'd':
    request->device = (DeviceChoice)parse_choice(flag, value, error);
    break;
  case 'c':
    request->cache_folder = value;
    break;
  case 'l':
    request->lanes = value;
    break;
  case 'j':
    options->statistics_path = value;
    break;
  default:
    request->force |= FLAGS[flag].code == 'F';
    options->arrows |= FLAGS[flag].code == 'a';
    options->quiet |= FLAGS[flag].code == 'Q';
    options->help |= FLAGS[flag].code == 'h';
    options->version |= FLAGS[flag].code == 'V';
  }
  return !error->status;
}

static bool reject_flag(const char *word, Error *error) {
  Suggestion near = {.typed = word + strspn(word, "-")};
  for (int index = 0; index < COUNT_OF(FLAGS); index++) suggestion_offer(&near, FLAGS[index].name);
  if (*near.best) return REJECT(error, "unknown option '%s'; did you mean --%s?", word, near.best);
  return REJECT(error, "unknown option '%s'; --help lists them", word);
}

bool options_parse(int count, char **arguments, Options *options, Error *error) {
  struct option table[COUNT_OF(FLAGS) + 1] = {{0}};
  for (int index = 0; index < COUNT_OF(FLAGS); index++)
    table[index] =
        (struct option){FLAGS[index].name, FLAGS[index].value ? required_argument : no_argument,
                        NULL, FLAGS[index].code};
  options->request.quality = QUALITY_GOOD;
  opterr = 0;
  for (int word = optind, code; (code = getopt_long(count, arguments, "-:o:h", table, NULL)) != -1;
       word = optind) {
    if (code == ':') return REJECT(error, "%s needs a value", arguments[word]);
    if (code == '?') return reject_flag(arguments[word], error);
    if (code == 1 && !add_word(options, optarg, error)) return false;
    for (int flag = 0; flag < COUNT_OF(FLAGS); flag++)
      if (FLAGS[flag].code == code && !apply_flag(flag, optarg ? optarg : "", options, error))
        return false;
  }
  for (; optind < count; optind++)
    if (!add_word(options, arguments[optind], error)) return false;
  if (*options->size_override)
    options->overrides[options->override_count++] = options->size_override;
  return true;
}
