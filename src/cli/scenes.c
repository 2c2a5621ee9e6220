#include "cli/commands.h"
#include "scene/scene.h"

#include <string.h>

static bool run(Options *options, Error *error) {
  if (options->subject) {
    const BuiltinScene *scene = builtin_scene(options->subject, error);
    if (scene) fputs(scene->text, stdout);
    return scene != NULL;
  }
  for (const BuiltinScene *scene = BUILTIN_SCENES; scene->name; scene++) {
    const char *summary = scene->text + strspn(scene->text, "# ");
    printf("%-17s%.*s\n", scene->name, (int)strcspn(summary, "\n"), summary);
  }
  return true;
}

const Command SCENES_COMMAND = {
    "scenes", "[NAME]", "list the built-in scenes, or print one as YAML", 1, NULL, run};
