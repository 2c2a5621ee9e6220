#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_map(const char *path, Mapping *mapping, Error *error) {
  *mapping = (Mapping){(const unsigned char *)"", 0};
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return REJECT(error, "%s: %s", path, strerror(errno));
  struct stat status;
  bool ok = (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) ||
            REJECT(error, "%s: not an ordinary file", path);
  if (ok && status.st_size > 0) {
    const void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    ok = bytes != MAP_FAILED || FAIL(error, "%s: %s", path, strerror(errno));
    if (ok) *mapping = (Mapping){bytes, (size_t)status.st_size};
  }
  close(descriptor);
  return ok;
}

void file_unmap(Mapping *mapping) {
  if (mapping->size) munmap((void *)mapping->bytes, mapping->size);
  mapping->size = 0;
}

bool file_is_readable(const char *path, Error *error) {
  Mapping file;
  const bool ok = file_map(path, &file, error);
  file_unmap(&file);
  return ok;
}

static bool create_parent_folders(char *path, Error *error) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    const bool ok = mkdir(path, 0777) == 0 || errno == EEXIST ||
                    FAIL(error, "cannot create the folder %s: %s", path, strerror(errno));
    *slash = '/';
    if (!ok) return false;
  }
  return true;
}

// A draft is locked for as long as its writer lives, which is how a sweep knows to leave it.
static FILE *create_hidden(Draft *draft) {
  // Random, because machines that share a folder also share process numbers.
  unsigned long long token = 0;
  while (getrandom(&token, sizeof token, 0) == (ssize_t)sizeof token) {
    snprintf(draft->hidden_path, sizeof draft->hidden_path, "%.*s.brazier-%016llx.part",
             (int)(path_name(draft->path) - draft->path), draft->path, token);
    FILE *stream = fopen(draft->hidden_path, "w+bxe");
    if (!stream) break;
    flock(fileno(stream), LOCK_EX);
    if (access(draft->hidden_path, F_OK) == 0) return stream;
    fclose(stream); // swept before it was locked
  }
  return NULL;
}

void drafts_sweep(const char *path) {
  char name[PATH_CAPACITY + 2];
  snprintf(name, sizeof name, "%.*s.", (int)(path_name(path) - path), path);
  DIR *folder = opendir(name);
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    if (fnmatch(".brazier-????????????????.part", entry->d_name, 0) != 0) continue;
    const int draft = openat(dirfd(folder), entry->d_name, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (draft < 0) continue;
    if (flock(draft, LOCK_EX | LOCK_NB) == 0) unlinkat(dirfd(folder), entry->d_name, 0);
    close(draft);
  }
  if (folder) closedir(folder);
}

bool draft_open(Draft *draft, const char *path, Error *error) {
  draft->stream = NULL;
  draft->stamp = NULL;
  if (!*path || snprintf(draft->path, PATH_CAPACITY, "%s", path) >= PATH_CAPACITY)
    return REJECT(error, "the path '%.60s' is empty or too long", path);
  if (!create_parent_folders(draft->path, error)) return false;
  // Renaming over a device or a pipe would destroy it.
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return FAIL(error, "cannot write %s: not an ordinary file", path);
  draft->stream = create_hidden(draft);
  return draft->stream || FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

bool draft_finish(Draft *draft, Error *error) {
  if (!draft->stream) return false;
  const bool ok = !error->status && fflush(draft->stream) == 0 && !ferror(draft->stream) &&
                  fdatasync(fileno(draft->stream)) == 0 &&
                  rename(draft->hidden_path, draft->path) == 0;
  if (!ok) {
    error_set(error, STATUS_FAILED, "cannot write %s: %s", draft->path, strerror(errno));
    unlink(draft->hidden_path);
  }
  fclose(draft->stream); // last, as it holds the lock
  draft->stream = NULL;
  return ok;
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
  const char *dot = strrchr(path_name(path), '.');
  return dot ? dot : path + strlen(path);
}

bool path_of_program(char path[PATH_CAPACITY], Error *error) {
  return realpath("/proc/self/exe", path) ||
         FAIL(error, "cannot find this program: %s", strerror(errno));
}
