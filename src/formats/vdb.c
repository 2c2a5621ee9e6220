// OpenVDB, through the module that holds its library.
#include "base/memory.h"
#include "formats/build_options.h"
#include "formats/voxels.h"

#include <dlfcn.h>
#include <stdlib.h>

// From the program's folder: a build's place, and an installation's.
static VdbWriter *load_writer(const char *path, Error *error) {
  static const char *const folders[] = {"src/formats", INSTALLED_MODULES};
  char program[PATH_CAPACITY], name[2 * PATH_CAPACITY];
  if (!path_of_program(program, error)) return NULL;
  void *module = NULL;
  for (int index = 0; !module && index < COUNT_OF(folders); index++) {
    snprintf(name, sizeof name, "%.*s%s/brazier-vdb.so", (int)(path_name(program) - program),
             program, folders[index]);
    module = dlopen(name, RTLD_NOW);
  }
  VdbWriter *writer = module ? (VdbWriter *)dlsym(module, "brazier_write_vdb") : NULL;
  if (!writer) error_set(error, STATUS_FAILED, "cannot write %s: %s", path, dlerror());
  return writer;
}

static bool write_vdb(Draft *draft, const ParticleFrame *frame, Error *error) {
  VdbWriter *writer = load_writer(draft->path, error);
  Voxels voxels = {0};
  const bool ok = writer && voxels_fill(frame, draft->path, &voxels, error) &&
                  (writer(&voxels, SOFTWARE_MARK, draft->stamp, draft->stream) ||
                   FAIL(error, "cannot write %s: out of memory", draft->path));
  free(voxels.blocks);
  return ok;
}

const Format VDB_FORMAT = {.name = "OpenVDB",
                           .feature = "vdb",
                           .extensions = {".vdb"},
                           .write_particles = HAVE_VDB ? write_vdb : NULL};
