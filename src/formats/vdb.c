// OpenVDB, through the module that holds its library.
#include "formats/build_options.h"
#include "formats/voxels.h"

#include <dlfcn.h>
#include <stdlib.h>

// The loader reads $ORIGIN as the program's folder. The first place is a build's.
static VdbWriter *load_writer(const char *path, Error *error) {
  void *module = dlopen("$ORIGIN/src/formats/brazier-vdb.so", RTLD_NOW);
  if (!module) module = dlopen("$ORIGIN/" INSTALLED_MODULES "/brazier-vdb.so", RTLD_NOW);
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
