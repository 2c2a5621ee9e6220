#include "formats/assimp_file.h"

#include "base/file.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static FILE *stream_of(struct aiFile *file) { return (FILE *)file->UserData; }

static size_t read_items(struct aiFile *file, char *to, size_t size, size_t count) {
  return fread(to, size, count, stream_of(file));
}
static size_t tell(struct aiFile *file) { return (size_t)ftell(stream_of(file)); }

static size_t size_of(struct aiFile *file) {
  struct stat status;
  return fstat(fileno(stream_of(file)), &status) == 0 ? (size_t)status.st_size : 0;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
  return fseek(stream_of(file), (long)offset, (int)origin) == 0 ? aiReturn_SUCCESS
                                                                : aiReturn_FAILURE;
}

static struct aiFile *open_inside(struct aiFileIO *io, const char *path, const char *mode) {
  (void)mode;
  char real[PATH_CAPACITY];
  const char *first = io->UserData;
  const bool inside =
      realpath(path, real) && strncmp(real, first, (size_t)(path_name(first) - first)) == 0;
  FILE *stream = inside ? fopen(real, "rb") : NULL;
  struct aiFile *file = stream ? malloc(sizeof *file) : NULL;
  if (file)
    *file = (struct aiFile){.ReadProc = read_items,
                            .TellProc = tell,
                            .FileSizeProc = size_of,
                            .SeekProc = seek,
                            .UserData = (char *)stream};
  else if (stream)
    fclose(stream);
  return file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
  (void)io;
  fclose(stream_of(file));
  free(file);
}

const struct aiScene *assimp_import(const char *path, unsigned steps) {
  char real[PATH_CAPACITY] = "";
  return aiImportFileEx(realpath(path, real) ? real : path, steps,
                        &(struct aiFileIO){open_inside, close_file, real});
}
