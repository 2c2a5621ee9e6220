#include "cli/commands.h"
#include "cli/run.h"

static bool run(Options *options, Error *error) {
  if (options->subject && !options->request.output_count)
    return REJECT(error, "export needs an output, as in -o p.####.ply or -o v.####.vdb");
  options->request.exporting = true;
  return run_scene(options, error);
}

const Command EXPORT_COMMAND = {"export",
                                "SCENE -o p.####.ply|v.####.vdb",
                                "write particles or voxels for other tools",
                                1,
                                NULL,
                                run};
