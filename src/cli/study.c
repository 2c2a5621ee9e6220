#include "compare/study/study.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/compare_session.h"

#define STUDY_NAMES "embers|flames|smoke"

static const Flag FLAGS[] = {
    {"repeats", "N", "embers, flames: of each timing; the default is 10"},
    {"sequential", "MIN-MAXxSTEP",
     "embers: the populations born one by one; the default is 2-10x2"},
    {"concurrent", "MIN-MAXxSTEP", "embers: those born at once; the default is 2000-10000x2000"},
    {"draw", NULL, "embers: draw them during the stress tests"},
    {"particles", "N", "flames: the most in the tables; the default is 262144"},
    {"blind", NULL, "also write shuffled, unlabelled pages for people to vote on"},
    {0}};

static bool read_populations(const Options *options, const char *name, FrameRange *range,
                             Error *error) {
  const char *text = options_value(options, name);
  return !text ||
         (frame_range_parse(text, range, &(Error){0}) && range->first > 0 &&
          frame_range_count(*range) <= MAX_POPULATIONS) ||
         REJECT(error,
                "--%s needs MIN-MAXxSTEP, as in 100-1000x100: up to %d populations from 1 to %d, "
                "not '%s'",
                name, MAX_POPULATIONS, MAX_FRAME, text);
}

// A flag's help starts with the studies that it is for, if it is not for all.
static bool check_flags(const Options *options, Error *error) {
  g_autofree char *study = g_ascii_strdown(options->subject, -1);
  for (const Flag *flag = FLAGS; flag->name; flag++) {
    const char *colon = strchr(flag->help, ':');
    if (colon && options_value(options, flag->name) &&
        !g_strstr_len(flag->help, colon - flag->help, study))
      return REJECT(error, "--%s is for the study of %.*s", flag->name, (int)(colon - flag->help),
                    flag->help);
  }
  return !options->statistics_path ||
         REJECT(error, "study takes no --stats: its times are in measures.json");
}

static bool read_flags(const Options *options, Study *study, Error *error) {
  study->draws = options_value(options, "draw");
  return check_flags(options, error) &&
         options_count(options, "repeats", 10000, &study->repeats, error) &&
         read_populations(options, "sequential", &study->sequential, error) &&
         read_populations(options, "concurrent", &study->concurrent, error) &&
         options_count(options, "particles", 1 << 22, &study->most_particles, error) &&
         (study->most_particles >= 4096 ||
          REJECT(error, "--particles: the tables start at 4096")) &&
         (!options->request.frames.step || options->request.frames.first > 0 ||
          REJECT(error, "--frames: frame 1 is the first"));
}

static bool run(Options *options, Error *error) {
  static const struct {
    const char *title;
    void (*run)(const Study *study);
  } studies[] = {{"The ember study", study_embers},
                 {"The flame study", study_flames},
                 {"The smoke study", study_smoke}};
  const int chosen = options->subject ? text_choice(STUDY_NAMES, options->subject) : -1;
  if (chosen < 0)
    return REJECT(error, "study needs one of " STUDY_NAMES ", as in: study embers -o results");
  Study study = {.repeats = 10,
                 .sequential = {2, 10, 2},
                 .concurrent = {2000, 10000, 2000},
                 .most_particles = 262144};
  const char *folder = session_folder(options, error);
  if (!folder || !read_flags(options, &study, error)) return false;
  Session session;
  if (session_begin(&session, options, error) &&
      session_open_report(&session, folder, studies[chosen].title, error)) {
    study.shared = session.request;
    study.pool = session.pool;
    study.report = &session.report;
    studies[chosen].run(&study);
    session_account(&session);
  }
  return session_end(&session, error);
}

const Command STUDY_COMMAND = {
    "study", STUDY_NAMES " -o DIR", "reruns the papers' experiments", 1, FLAGS, run};
