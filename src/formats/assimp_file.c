#include "formats/assimp_file.h"

#include "base/file.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  struct aiFile calls;
  FILE *stream;
  long start; // past a byte order mark, which would hide an OBJ's first line from Assimp
} Reader;

static Reader *reader_of(struct aiFile *file) { return (Reader *)file; }

static size_t read_items(struct aiFile *file, char *to, size_t size, size_t count) {
  return fread(to, size, count, reader_of(file)->stream);
}

static size_t tell(struct aiFile *file) {
  return (size_t)(ftell(reader_of(file)->stream) - reader_of(file)->start);
}

static size_t size_of(struct aiFile *file) {
  struct stat status;
  const Reader *reader = reader_of(file);
  return fstat(fileno(reader->stream), &status) == 0 ? (size_t)(status.st_size - reader->start) : 0;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
  const Reader *reader = reader_of(file);
  const long to = (long)offset + (origin == aiOrigin_SET ? reader->start : 0);
  return fseek(reader->stream, to, (int)origin) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static struct aiFile *open_inside(struct aiFileIO *io, const char *path, const char *mode) {
  (void)mode;
  char real[PATH_CAPACITY];
  const char *first = io->UserData;
  const bool inside =
      realpath(path, real) && strncmp(real, first, (size_t)(path_name(first) - first)) == 0;
  FILE *stream = inside ? fopen(real, "rb") : NULL;
  Reader *reader = stream ? malloc(sizeof *reader) : NULL;
  if (!reader) {
    if (stream) fclose(stream);
    return NULL;
  }
  char mark[4] = "";
  const bool marked = strcmp(real, first) == 0 && fread(mark, 3, 1, stream) == 1 &&
                      strcmp(mark, "\xef\xbb\xbf") == 0;
  *reader = (Reader){
      {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
      stream,
      marked ? 3 : 0};
  seek(&reader->calls, 0, aiOrigin_SET);
  return &reader->calls;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
  (void)io;
  fclose(reader_of(file)->stream);
  free(file);
}

const struct aiScene *assimp_import(const char *path, unsigned steps) {
  char real[PATH_CAPACITY] = "";
  return aiImportFileEx(realpath(path, real) ? real : path, steps,
                        &(struct aiFileIO){open_inside, close_file, real});
}
