// Prints what an installation ships beside the program, from the tables of commands and keys.
#include "base/text.h"
#include "cli/commands.h"
#include "cli/manual_schema.h"
#include "scene/builtin.h"
#include "scene/catalogue.h"
#include "sim/method.h"

#include <ctype.h>

// As one line of roff, with what is in backticks in bold.
static void print_roff(const char *text) {
  fputs("\\&", stdout);
  for (bool bold = false; *text; text++)
    if (*text == '`')
      fputs((bold = !bold) ? "\\fB" : "\\fR", stdout);
    else
      printf(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "%c", *text);
  putchar('\n');
}

static void print_entry(const char *lead, const char *name, const char *value, const char *help) {
  char title[512];
  snprintf(title, sizeof title, "`%s%s` %s", lead, name, value ? value : "");
  puts(".TP");
  print_roff(title);
  print_roff(help);
}

static void print_keys(const Parameter *table, const KeyValue *changes) {
  for (; table->key; table++) {
    char value[256] = "";
    const char *initial = parameter_default(table, changes);
    text_append(value, sizeof value, "%s", !initial ? "required" : *initial ? initial : "none");
    if (*table->unit) text_append(value, sizeof value, " (%s)", table->unit);
    print_entry("", table->key, value, table->help);
  }
}

static void print_man_page(const Command *const *commands) {
  puts(".TH BRAZIER 1 \"\" \"Brazier " BRAZIER_VERSION
       "\"\n.nh\n.ad l\n.SH NAME\nbrazier \\- render fire\n"
       ".SH SYNOPSIS\n\\fBbrazier\\fR COMMAND [ARGUMENTS] [OPTIONS]\n.SH DESCRIPTION");
  print_roff(
      "Brazier simulates flame, smoke and embers as particles, and renders them to stills and "
      "video. "
      "SCENE is a YAML file, a built-in scene's name, or a PLY, PRT or CSV file or sequence. "
      "Try `brazier render campfire -o fire.mp4`.");
  puts(".SH COMMANDS");
  for (const Command *const *command = commands; *command; command++) {
    print_entry("brazier ", (*command)->name, (*command)->usage, (*command)->help);
    puts(".RS");
    for (const Flag *flag = (*command)->flags; flag && flag->name; flag++)
      print_entry("--", flag->name, flag->value, flag->help);
    puts(".RE");
  }
  puts(".SH OPTIONS");
  Flag flag;
  for (int index = 0; (flag = options_shared_flag(index)).name; index++)
    print_entry(strcmp(flag.name, "output") == 0 ? "-o, --" : "--", flag.name, flag.value,
                flag.help);
  puts(".SH EXIT STATUS\n0 when done, 1 for a failure while running, 2 for bad input, and 130 when "
       "interrupted.\n"
       ".SH SCENE KEYS\nEach is shown with its default. A dot stands for nesting.");
  for (const Parameter *const *table = SCENE_TABLES; *table; table++) print_keys(*table, NULL);
  for (const Collection *collection = COLLECTIONS; collection->key; collection++) {
    printf(".SS Under %s.NAME\n", collection->key);
    print_keys(collection->table, NULL);
  }
  for (const Method *const *method = METHODS; *method; method++) {
    printf(".SS With method: %s\n", (*method)->name);
    print_roff((*method)->help);
    print_keys((*method)->parameters, (*method)->layer_defaults);
  }
}

static void print_words(const char *before, const char *choices, const char *after) {
  fputs(before, stdout);
  for (; *choices; choices++) putchar(*choices == '|' ? ' ' : *choices);
  puts(after);
}

static bool lists_choices(const char *value) {
  return value && strchr(value, '|') && islower((unsigned char)*value);
}

static void print_flag_case(Flag flag) {
  if (!lists_choices(flag.value)) return;
  printf("  --%s) ", flag.name);
  print_words("words='", flag.value, "' ;;");
}

// Where no word fits, bash completes a file's name.
static void print_completion(const Command *const *commands) {
  printf("_brazier() {\n  local word=$2 words= flags='");
  Flag flag;
  for (int index = 0; (flag = options_shared_flag(index)).name; index++) printf(" --%s", flag.name);
  printf("'\n  local scenes='");
  for (const BuiltinScene *scene = BUILTIN_SCENES; scene->name; scene++) printf(" %s", scene->name);
  puts("'\n  case ${COMP_WORDS[1]} in");
  for (const Command *const *command = commands; *command; command++) {
    printf("  %s) flags+='", (*command)->name);
    for (const Flag *own = (*command)->flags; own && own->name; own++) printf(" --%s", own->name);
    char first[128];
    snprintf(first, sizeof first, "%.*s", (int)strcspn((*command)->usage, " "), (*command)->usage);
    print_words(lists_choices(first) ? "' words='" : "' words=$scenes",
                lists_choices(first) ? first : "", lists_choices(first) ? "' ;;" : " ;;");
  }
  printf("  esac\n  [ \"$COMP_CWORD\" != 1 ] || words='");
  for (const Command *const *command = commands; *command; command++)
    printf(" %s", (*command)->name);
  puts("'\n  case $3 in");
  for (int index = 0; (flag = options_shared_flag(index)).name; index++) print_flag_case(flag);
  for (const Command *const *command = commands; *command; command++)
    for (const Flag *own = (*command)->flags; own && own->name; own++) print_flag_case(*own);
  printf("  --set) compopt -o nospace 2>/dev/null; words='");
  for (const Parameter *const *table = SCENE_TABLES; *table; table++)
    for (const Parameter *parameter = *table; parameter->key; parameter++)
      printf(" %s=", parameter->key);
  puts("' ;;\n  -*) words= ;;\n  esac\n  [[ $word != -* ]] || words=$flags\n"
       "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
       "  [[ $words != \"$scenes\" ]] || { compopt -o filenames 2>/dev/null; mapfile -t -O "
       "${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- \"$word\"); }\n"
       "}\ncomplete -o default -F _brazier brazier");
}

static bool run(Options *options, Error *error) {
  const int kind = text_choice(options->command->usage, options->subject ? options->subject : "");
  if (kind == 0) print_man_page(options->commands);
  if (kind == 1) print_completion(options->commands);
  if (kind == 2) print_schema();
  return kind >= 0 || REJECT(error, "manual needs one of %s", options->command->usage);
}

const Command MANUAL_COMMAND = {
    "manual", "man|bash|schema", "print the man page, completion or scenes' JSON Schema", 1, NULL,
    run};
