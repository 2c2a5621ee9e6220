// Prints the parameter table as Markdown. docs/keys.md is this command's output.
#include "cli/commands.h"
#include "scene/catalogue.h"
#include "scene/parameters.h"
#include "sim/method.h"

static void print_range(const Parameter *parameter) {
  if (parameter->type == PARAMETER_CHOICE || parameter->type == PARAMETER_CHOICES) {
    for (const char *letter = parameter->unit; *letter; letter++)
      printf(*letter == '|' ? ", " : "%c", *letter);
  } else if (parameter->minimum < parameter->maximum) {
    printf("%.10g to %.10g%s%s", parameter->minimum, parameter->maximum,
           *parameter->unit ? " " : "", parameter->unit);
  }
}

static void print_table(const Parameter *table, const KeyValue *changes) {
  puts("\n| Key | Default | Range | Simulated | Keyframes | Meaning |\n|---|---|---|---|---|---|");
  for (; table->key; table++) {
    printf("| `%s` | ", table->key);
    const char *initial = parameter_default(table, changes);
    printf(initial && *initial ? "`%s` | " : "%s | ", !initial   ? "required"
                                                      : *initial ? initial
                                                                 : "none");
    print_range(table);
    printf(" | %s | %s | %s |\n", table->flags & SIMULATED ? "yes" : "",
           table->flags & KEYABLE ? "yes" : "", table->help);
  }
}

static bool run(Options *options, Error *error) {
  (void)options, (void)error;
  puts("# Scene keys\n\nThis page is the output of `brazier keys`. A dot stands for nesting: "
       "`camera.fov` is\n"
       "`camera: {fov: 30}` in a file. Changing a simulated key makes a new fire; changing any "
       "other\n"
       "reuses the cache.\n\n## The scene");
  print_table(SCENE_PARAMETERS, NULL);
  puts("\n## Output");
  print_table(OUTPUT_PARAMETERS, NULL);
  puts("\n## Every layer\n\nThese go under `layers.NAME`, beside `method` and that method's own "
       "keys.");
  print_table(LAYER_PARAMETERS, NULL);
  for (const Collection *collection = COLLECTIONS + 1; collection->key; collection++) {
    printf("\n## Every %s\n\nThese go under `%s.NAME`.\n", collection->item, collection->key);
    print_table(collection->table, NULL);
  }
  for (const Method *const *method = METHODS; *method; method++) {
    printf("\n## `method: %s`\n\n%s\n", (*method)->name, (*method)->help);
    for (const KeyValue *change = (*method)->layer_defaults; change->key; change++)
      printf("%s`%s: %s`%s", change == (*method)->layer_defaults ? "Its layers default to " : "",
             change->key, change->value, change[1].key ? ", " : ".\n");
    print_table((*method)->parameters, (*method)->layer_defaults);
  }
  return true;
}

const Command KEYS_COMMAND = {"keys", "", "list every scene key", 0, NULL, run};
