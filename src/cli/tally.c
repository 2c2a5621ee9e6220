#include "compare/tally.h"
#include "cli/commands.h"
#include "cli/compare_session.h"

static void add_folder(Tally *tally, const char *folder, const char *votes,
                       const Reporter *reporter, Error *error) {
  g_autoptr(GDir) listing = g_dir_open(votes, 0, NULL);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; listing && (name = g_dir_read_name(listing));)
    if (g_pattern_match_simple("*vote*.json", name) && *name != '.')
      g_ptr_array_add(paths, g_build_filename(votes, name, NULL));
  if (!paths->len) error_set(error, STATUS_BAD_INPUT, "%s holds no vote-*.json", votes);
  for (guint index = 0; index < paths->len && !error->status; index++)
    tally_add(tally, folder, paths->pdata[index], reporter, error);
}

static bool run(Options *options, Error *error) {
  const char *folder = options->subject;
  if (!folder || !g_file_test(folder, G_FILE_TEST_IS_DIR))
    return REJECT(error, "tally needs the folder of a --blind comparison and then its votes, as "
                         "in: tally results vote-*.json");
  // Written to the comparison's own folder, it would take that report's place.
  g_autofree char *usual = g_build_filename(folder, "tally", NULL);
  const char *output = options->request.output_count ? session_folder(options, error) : usual;
  if (!output) return false;
  g_autofree char *blind = g_build_filename(output, "blind.html", NULL);
  if (g_file_test(blind, G_FILE_TEST_EXISTS))
    return REJECT(error,
                  "%s holds a comparison, which the tally would replace; leave out -o, or choose "
                  "another folder",
                  output);
  Session session;
  Tally tally = {0};
  session_begin(&session, options, error);
  const Reporter *reporter = &session.request.shot.reporter;
  for (int word = options->word_count > 1; word < options->word_count && !error->status; word++)
    if (g_file_test(options->words[word], G_FILE_TEST_IS_DIR))
      add_folder(&tally, folder, options->words[word], reporter, error);
    else
      tally_add(&tally, folder, options->words[word], reporter, error);
  if (!error->status && session_open_report(&session, output, "Ranking by eye", error)) {
    tally_show(&tally, &session.report);
    Table ranking = tally_ranking(&tally);
    table_write(&ranking, AS_MARKDOWN, stdout);
    table_clear(&ranking);
  }
  tally_release(&tally);
  return session_end(&session, error);
}

const Command TALLY_COMMAND = {
    "tally",   "DIR VOTES...", "ranks a --blind comparison's clips by people's votes",
    MAX_WORDS, NULL,           run};
