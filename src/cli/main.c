#include "cli/commands.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>

static const Command *const COMMANDS[] = {&RENDER_COMMAND,  &BAKE_COMMAND,
                                          &EXPORT_COMMAND,  &ENCODE_COMMAND,
                                          &FARM_COMMAND,    &PATHS_COMMAND,
                                          &COMPARE_COMMAND, &STUDY_COMMAND,
                                          &TALLY_COMMAND,   &STUDIO_COMMAND,
                                          &SCENES_COMMAND,  &KEYS_COMMAND,
                                          &MANUAL_COMMAND,  NULL};

static void print_help(void) {
  puts("Brazier renders fire. Try: brazier render campfire -o fire.mp4\n");
  for (const Command *const *command = COMMANDS; *command; command++)
    printf("  brazier %-8s%-32s%s\n", (*command)->name, (*command)->usage, (*command)->help);
  puts("\nSCENE is a YAML file, a built-in scene's name, or a PLY, PRT or CSV file or sequence.\n");
  options_print_help(COMMANDS);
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
  return options->command->run(options, error);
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
  if (options_parse(count, arguments, COMMANDS, &options, &error) && run(&options, &error) &&
      fflush(stdout) != 0)
    error_set(&error, STATUS_FAILED, "cannot print: %s", strerror(errno));
  if (error.status) fprintf(stderr, "%s\n", error.message);
  return (int)error.status;
}
