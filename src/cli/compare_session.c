#include "cli/compare_session.h"

#include "base/clock.h"
#include "base/text.h"

#include <sys/resource.h>

const char *session_folder(const Options *options, Error *error) {
  const Request *request = &options->request;
  const char *folder = request->outputs[0];
  if (request->output_count != 1)
    error_set(error, STATUS_BAD_INPUT, "%s needs one folder for its results, as in -o results",
              options->command->name);
  else if (names_footage(folder) ||
           text_choice(".html|.csv|.json|.pdf", path_extension(folder)) >= 0)
    error_set(error, STATUS_BAD_INPUT, "%s: %s writes a folder, as in -o results", folder,
              options->command->name);
  return error->status ? NULL : folder;
}

bool session_begin(Session *session, const Options *options, Error *error) {
  *session = (Session){.options = options,
                       .request = {.overrides = options->overrides,
                                   .override_count = options->override_count,
                                   .frames = options->request.frames,
                                   .reference = NO_REFERENCE,
                                   .blind = options_value(options, "blind"),
                                   .shot = options->request.shot}};
  CompareRequest *request = &session->request;
  request->shot.reporter = progress_begin(&session->display, options->quiet);
  // NOLINTNEXTLINE(cert-err34-c): it has been checked, and is empty if there is no --size
  sscanf(options->size_override, "size=[%d, %d]", &request->size_px[0], &request->size_px[1]);
  session->pool = pool_create(options->request.threads, error);
  return session->pool;
}

// As a shell would take it.
static char *command_line(const Options *options) {
  GString *line = g_string_new("brazier");
  for (char **word = options->arguments + 1; *word; word++) {
    const char *plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.,/:+%@=";
    g_autofree char *quoted = g_shell_quote(*word);
    const bool bare = **word && **word != '=' && !(*word)[strspn(*word, plain)];
    g_string_append_printf(line, " %s", bare ? *word : quoted);
  }
  g_autofree char *bytes = g_string_free(line, false);
  return g_utf8_make_valid(bytes, -1);
}

bool session_open_report(Session *session, const char *folder, const char *title, Error *error) {
  g_autofree char *command = command_line(session->options);
  const ReportPlace place = {folder, command, session->options->request.force};
  return report_open(&session->report, &place, title, error);
}

void session_account(Session *session) {
  static const Column columns[] = {{"version", "Brazier", WORDS},
                                   {"threads", "Threads", 0},
                                   {"wall_s", "By the clock (s)", 1},
                                   {"cpu_s", "CPU time (s)", 1},
                                   {"peak_memory_mb", "Peak memory (MB)", 0},
                                   {0}};
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  Table table = {"run", "This whole run, with its measures and its videos.", columns, NULL};
  table_words(&table, BRAZIER_VERSION);
  table_number(&table, pool_threads(session->pool));
  table_number(&table, wall_seconds() - session->display.start_s);
  table_number(&table, process_cpu_seconds());
  table_number(&table, 1.024e-3 * (double)usage.ru_maxrss);
  report_table(&session->report, &table);
}

bool session_end(Session *session, Error *error) {
  const char *folder = session->report.folder.path;
  if (report_close(&session->report)) {
    g_autofree char *page = g_build_filename(folder, "report.html", NULL);
    report_note(&session->request.shot.reporter, "the report is %s", page);
  }
  progress_end(&session->display);
  pool_destroy(session->pool);
  return !error->status;
}
