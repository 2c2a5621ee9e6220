#include "base/memory.h"
#include "base/text.h"
#include "cli/commands.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>

static const struct {
  const char *name, *usage, *help;
  bool (*run)(Options *options, Error *error);
} COMMANDS[] = {
    {"render", "SCENE -o OUT [-o OUT ...]", "simulate, render and encode", command_render},
    {"bake", "SCENE --cache DIR", "precalculate the particle frames only", command_bake},
    {"paths", "SCENE -o OUT --count N", "whole paths of N particles, as .csv or a picture",
     command_paths},
    {"scenes", "[NAME]", "list the built-in scenes, or print one as YAML", command_scenes},
    {"keys", "", "list every scene key", command_keys}};

static void print_help(void) {
  puts("Brazier renders fire. Try: brazier render campfire -o fire.mp4\n");
  for (int index = 0; index < COUNT_OF(COMMANDS); index++)
    printf("  brazier %-7s%-32s%s\n", COMMANDS[index].name, COMMANDS[index].usage,
           COMMANDS[index].help);
  puts("\nSCENE is a YAML file, a built-in scene's name, or a PLY file or sequence.\n");
  options_print_help();
}

static bool run(Options *options, Error *error) {
  if (options->help || options->version) {
    if (options->help)
      print_help();
    else
      puts("brazier " BRAZIER_VERSION);
    return true;
  }
  if (!options->command)
    return REJECT(error, "no command; try `brazier render campfire -o fire.mp4`, or --help");
  Suggestion near = {.typed = options->command};
  for (int index = 0; index < COUNT_OF(COMMANDS); index++) {
    if (strcmp(options->command, COMMANDS[index].name) == 0)
      return COMMANDS[index].run(options, error);
    suggestion_offer(&near, COMMANDS[index].name);
  }
  if (*near.best)
    return REJECT(error, "unknown command '%s'; did you mean '%s'?", options->command, near.best);
  return REJECT(error, "unknown command '%s'; --help lists them", options->command);
}

static void on_signal(int number) {
  (void)number;
  interrupt_request();
}

int main(int count, char **arguments) {
  // Stopping in order removes unfinished files. A second Ctrl-C ends the program at once.
  const struct sigaction stop = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_RESETHAND};
  sigaction(SIGINT, &stop, NULL);
  sigaction(SIGTERM, &stop, NULL);
  signal(SIGXFSZ, SIG_IGN); // past a size limit, fail the write and say so

  // Left to adapt, glibc keeps freed frames in its heaps, and a long render's memory creeps up.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);

  static Options options;
  Error error = {0};
  if (options_parse(count, arguments, &options, &error) && run(&options, &error) &&
      fflush(stdout) != 0)
    error_set(&error, STATUS_FAILED, "cannot print: %s", strerror(errno));
  if (error.status) fprintf(stderr, "%s\n", error.message);
  return (int)error.status;
}
