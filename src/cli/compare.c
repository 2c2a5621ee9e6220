#include "base/clock.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/compare_clips.h"
#include "cli/compare_session.h"
#include "cli/run.h"
#include "formats/format.h"

static const Flag FLAGS[] = {
    {"vary", "KEY=A,B,C",
     "one clip for each value of a scene key, or of `quality`; twice for a grid"},
    {"label", "TEXT", "names the next clip; may be repeated"},
    {"reference", "CLIP",
     "measure the others against this one: its label, its source or its place"},
    {"layout", LAYOUT_NAMES,
     "a video for each one given; the default is a row, or a grid for many"},
    {"columns", "N", "of a grid"},
    {"own", OWN_NAMES, "what each scene keeps, and does not take from the first; may be repeated"},
    {"fps", "N", "the shared frame rate; the default is the first clip's"},
    {"exposure", "SECONDS", "of the long exposure; the default is 1"},
    {"blind", NULL, "also write a shuffled, unlabelled page for people to vote on"},
    {0}};

static bool read_number(const Options *options, const char *name, double least, double most,
                        double *number, Error *error) {
  const char *text = options_value(options, name);
  return !text || (text_to_number(text, number) && *number >= least && *number <= most) ||
         REJECT(error, "--%s needs a number from %g to %g, not '%s'", name, least, most, text);
}

// Both flags may be repeated, or take a list.
static bool read_choices(const Options *options, CompareRequest *request, Error *error) {
  unsigned layouts = 0;
  for (const KeyValue *flag = options->given; flag < options->given + options->given_count;
       flag++) {
    const bool is_layout = strcmp(flag->key, "layout") == 0;
    if (!is_layout && strcmp(flag->key, "own") != 0) continue;
    const char *names = is_layout ? LAYOUT_NAMES : OWN_NAMES;
    g_auto(GStrv) words = g_strsplit(flag->value, ",", -1);
    for (char **word = words; *word; word++) {
      const int choice = text_choice(names, g_strstrip(*word));
      if (choice < 0) return REJECT(error, "--%s needs %s, not '%s'", flag->key, names, *word);
      if (is_layout && !(layouts & 1u << choice))
        request->layouts[request->layout_count++] = (Layout)choice;
      *(is_layout ? &layouts : &request->own) |= 1u << choice;
    }
  }
  return true;
}

// Measuring counts as `film`, and whatever the pool did not see as `encode`.
static bool save_statistics(const Session *session, const CompareResult *result, Error *error) {
  Statistics statistics = {.device = result->on_cuda ? "cuda" : "cpu",
                           .threads = pool_threads(session->pool),
                           .frames_rendered = result->frame_count,
                           .frames_simulated = result->frames_simulated};
  double seen = 0;
  for (int stage = 0; stage < STAGE_COUNT; stage++)
    seen += statistics.cpu_seconds[stage] =
        pool_cpu_seconds(session->pool, (Stage)stage) + result->cpu_seconds[stage];
  statistics.cpu_seconds[STAGE_ENCODE] += fmax(process_cpu_seconds() - seen, 0);
  for (int clip = 0; clip < session->request.clip_count; clip++)
    statistics.max_particles =
        (long long)fmax((double)statistics.max_particles, result->clips[clip].particles);
  return write_statistics(session->options->statistics_path, &statistics, error);
}

static bool run(Options *options, Error *error) {
  const char *folder = session_folder(options, error), *statistics_path = options->statistics_path;
  if (!folder || (statistics_path && !options->request.force &&
                  !check_replaceable(statistics_path, SOFTWARE_MARK, error)))
    return false;
  g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
  Session session;
  CompareRequest *request = &session.request;
  const bool understood =
      session_begin(&session, options, error) && read_choices(options, request, error) &&
      options_count(options, "columns", MAX_CLIPS, &request->columns, error) &&
      read_number(options, "fps", 0.1, 10000, &request->fps, error) &&
      read_number(options, "exposure", 0.001, 100000, &request->exposure_s, error) &&
      choose_clips(options, request, strings, error);
  Comparison *comparison = understood ? comparison_open(request, session.pool, error) : NULL;
  CompareResult result;
  if (comparison && session_open_report(&session, folder, "Comparison", error) &&
      comparison_run(comparison, &session.report, &result)) {
    session_account(&session);
    if (statistics_path) save_statistics(&session, &result, error);
  }
  comparison_close(comparison);
  return session_end(&session, error);
}

const Command COMPARE_COMMAND = {
    "compare",
    "A B ... -o DIR",
    "side-by-side video, measures and a report; --size is each panel's",
    MAX_WORDS,
    FLAGS,
    run};
