// Writes one shell script that submits three Slurm jobs, and prints it or runs it.
#include "base/text.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/run.h"
#include "pipeline/fingerprint.h"
#include "scene/scene.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_TASKS = 1000 }; // Slurm's usual limit on an array

typedef struct {
  const Options *options;
  FILE *script;
  char program[PATH_CAPACITY], folder[PATH_CAPACITY], keep_folder[PATH_CAPACITY];
  FrameRange frames;
  int chunk_frames, retries;
} Farm;

static void print_word(const Farm *farm, const char *before, const char *word) {
  fprintf(farm->script, "%s'", before);
  for (; *word; word++) fprintf(farm->script, *word == '\'' ? "'\\''" : "%c", *word);
  fputc('\'', farm->script);
}

// Every job is this command, but for its frames.
static void print_command(const Farm *farm, bool renders, const char *own_flags) {
  static const char *const qualities[] = {"draft", "good", "final"}, *const devices[] = {
                                                                         "auto", "cpu", "cuda"};
  const Options *options = farm->options;
  const Request *request = &options->request;
  print_word(farm, "  ", farm->program);
  fprintf(farm->script, " %s %s --quality %s --device %s%s", renders ? "render" : "bake", own_flags,
          qualities[request->shot.quality], devices[request->shot.device],
          request->force ? " --force" : "");
  if (request->threads) fprintf(farm->script, " --threads %d", request->threads);
  if (request->shot.lanes) print_word(farm, " --lanes ", request->shot.lanes);
  print_word(farm, " \\\n    --cache ", request->shot.cache_folder);
  for (int index = 0; index < options->override_count; index++)
    print_word(farm, " --set ", options->overrides[index]);
  if (renders) print_word(farm, " --keep ", farm->keep_folder);
  for (int index = 0; renders && index < request->output_count; index++)
    print_word(farm, " -o ", request->outputs[index]);
  print_word(farm, " -- ", options->subject);
}

static void begin_job(const Farm *farm, const char *name, const char *conditions) {
  const Options *options = farm->options;
  fprintf(farm->script, "\n%s=$(sbatch --parsable %s", name, conditions);
  for (int index = 0; index < options->given_count; index++)
    if (strcmp(options->given[index].key, "sbatch") == 0)
      print_word(farm, " ", options->given[index].value);
  fprintf(farm->script, " <<'END'\n#!/bin/sh\n#SBATCH --job-name=brazier-%s\n#SBATCH --requeue\n",
          name);
  if (options->request.threads)
    fprintf(farm->script, "#SBATCH --cpus-per-task=%d\n", options->request.threads);
  print_word(farm, "cd ", farm->folder);
  fputs(" || exit\n", farm->script);
}

// A second try takes up where the first stopped. Bad input and a cancelled job get none.
static void end_job(const Farm *farm, const char *name, bool renders, const char *own_flags) {
  fprintf(farm->script, "for try in $(seq 0 %d); do\n", farm->retries);
  print_command(farm, renders, own_flags);
  fprintf(
      farm->script,
      "\n  status=$?\n  case $status in 0 | 2 | 130) break ;; esac\ndone\nexit $status\nEND\n)\n"
      "%s=${%s%%%%;*} jobs=\"$jobs $%s\"\necho \"%s $%s\"\n",
      name, name, name, name, name);
}

static void print_script(const Farm *farm) {
  const FrameRange frames = farm->frames;
  const int tasks = (frame_range_count(frames) + farm->chunk_frames - 1) / farm->chunk_frames;
  char all[64], conditions[128];
  snprintf(all, sizeof all, "--frames %d-%dx%d", frames.first, frames.last, frames.step);
  fputs("#!/bin/sh\nset -e\njobs=\ntrap '[ $? = 0 ] || [ -z \"$jobs\" ] || scancel $jobs' EXIT\n",
        farm->script);
  begin_job(farm, "bake", "--ntasks=1");
  end_job(farm, "bake", false, all);

  snprintf(conditions, sizeof conditions,
           "--array=0-%d --dependency=afterok:$bake --kill-on-invalid-dep=yes", tasks - 1);
  begin_job(farm, "render", conditions);
  const long long stride = 1LL * farm->chunk_frames * frames.step;
  fprintf(farm->script,
          "first=$((%d + SLURM_ARRAY_TASK_ID * %lld))\nlast=$((first + %lld < %d ? first + %lld : "
          "%d))\n",
          frames.first, stride, stride - 1, frames.last, stride - 1, frames.last);
  snprintf(conditions, sizeof conditions, "--frames \"$first-${last}x%d\" --stills-only",
           frames.step);
  end_job(farm, "render", true, conditions);

  begin_job(farm, "encode",
            "--dependency=afterok:$bake,afterany:$render --kill-on-invalid-dep=yes");
  fputs("# Checks every frame, renders any that a lost task left out, and makes the videos from "
        "them.\n",
        farm->script);
  end_job(farm, "encode", true, all);
}

// A line break could end a job's script early.
static bool check_words(const Farm *farm, Error *error) {
  bool broken = strchr(farm->folder, '\n') || strchr(farm->program, '\n');
  for (char **word = farm->options->arguments; *word; word++) broken |= strchr(*word, '\n') != NULL;
  return !broken || REJECT(error, "a farm's paths and values cannot hold a line break");
}

static bool read_flags(Farm *farm, Error *error) {
  const Options *options = farm->options;
  const char *retries = options_value(options, "retries"), *rest = retries;
  if (options->subject && !options->request.output_count)
    return REJECT(error, "farm needs an output, as in -o frames/####.exr -o fire.mp4");
  if (options->statistics_path)
    return REJECT(error, "farm takes no --stats, as many runs share its work");
  if (retries && (!text_read_count(&rest, 0, 100, &farm->retries) || *rest))
    return REJECT(error, "--retries needs a number from 0 to 100, not '%s'", retries);
  return options_count(options, "chunk", MAX_FRAME, &farm->chunk_frames, error) &&
         path_of_program(farm->program, error) &&
         (getcwd(farm->folder, sizeof farm->folder) ||
          FAIL(error, "cannot name this folder: %s", strerror(errno))) &&
         check_words(farm, error);
}

// Bad input is found now, and not in the queue.
static bool plan(Farm *farm, Request *request, Error *error) {
  Scene *scene = load_scene(farm->options, error);
  if (!scene) return false;
  if (!request->shot.cache_folder) request->shot.cache_folder = "brazier-cache";
  const uint64_t place = fingerprint_add(0, farm->folder, strlen(farm->folder));
  snprintf(
      farm->keep_folder, sizeof farm->keep_folder, "%s/frames-%016llx", request->shot.cache_folder,
      (unsigned long long)fingerprint_add(place, request->outputs[0], strlen(request->outputs[0])));
  ProgressDisplay display;
  Request here = *request;
  here.shot.reporter = progress_begin(&display, farm->options->quiet);
  here.shot.device = DEVICE_CPU; // this machine need not be like the nodes
  here.shot.lanes = NULL;
  const bool ok = pipeline_check(scene, &here, &farm->frames, error);
  scene_free(scene);
  if (!ok) return false;
  const int least = (frame_range_count(farm->frames) + MOST_TASKS - 1) / MOST_TASKS;
  if (!farm->chunk_frames) farm->chunk_frames = least > 10 ? least : 10;
  return true;
}

static bool run(Options *options, Error *error) {
  Farm farm = {.options = options, .script = stdout, .retries = 2};
  if (!read_flags(&farm, error) || !plan(&farm, &options->request, error)) return false;
  if (options_value(options, "dry-run")) {
    print_script(&farm);
    return true;
  }
  signal(SIGPIPE, SIG_IGN);
  farm.script = popen("sh", "we"); // NOLINT(cert-env33-c): every word of the user's is quoted
  if (!farm.script) return FAIL(error, "cannot run sh: %s", strerror(errno));
  print_script(&farm);
  return pclose(farm.script) == 0 ||
         FAIL(error, "Slurm's sbatch did not take the jobs; --dry-run prints them");
}

static const Flag FLAGS[] = {
    {"chunk", "N", "frames for each task of the array; the default is 10"},
    {"retries", "N", "how often a failed command is run again; the default is 2"},
    {"sbatch", "OPTION", "goes to every sbatch, as in --sbatch=--time=60; may be repeated"},
    {"dry-run", NULL, "print the scripts, and submit nothing"},
    {0}};

const Command FARM_COMMAND = {
    "farm", "SCENE -o OUT [-o OUT ...]", "bake, render and encode as Slurm jobs", 1, FLAGS, run};
