#include "compare/report/folder.h"

#include <errno.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define LIST_NAME ".brazier-files"

// Names that start with this stay off the list.
static const char LASTING = '!';

// Empty if the file cannot be read. Streamed, as a mapped video would count as our memory.
static char *digest_of(const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  FILE *stream = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
  if (!stream) return g_strdup("");
  unsigned char block[1 << 16];
  XXH64_hash_t digest = 0;
  for (size_t count; (count = fread(block, 1, sizeof block, stream)) > 0;)
    digest = XXH3_64bits_withSeed(block, count, digest);
  fclose(stream);
  return g_strdup_printf("%016llx", (unsigned long long)digest);
}

static bool is_ours(const Folder *folder, const char *name) {
  g_autofree char *digest = digest_of(folder->path, name);
  return g_strcmp0(digest, g_hash_table_lookup(folder->earlier, name)) == 0;
}

bool folder_check(const Folder *folder, const char *name, Error *error) {
  g_autofree char *path = g_build_filename(folder->path, name, NULL);
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) return REJECT(error, "%s is a folder", path);
  if (folder->force || access(path, F_OK) != 0 || is_ours(folder, name)) return true;
  return REJECT(error, "%s %s; --force overwrites it", path,
                g_hash_table_contains(folder->earlier, name)
                    ? "has been changed since Brazier wrote it"
                    : "exists and is not from an earlier report");
}

static bool read_list(Folder *folder, Error *error) {
  g_autofree char *path = g_build_filename(folder->path, LIST_NAME, NULL), *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL)) return true;
  g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
  for (char **line = lines; *line; line++) {
    char digest[17], name[256];
    if (sscanf(*line, "%16s %255s", digest, name) != 2 || strstr(name, "..")) continue;
    g_hash_table_insert(folder->earlier, g_strdup(name), g_strdup(digest));
    if (!folder_check(folder, name, error)) return false;
  }
  return true;
}

bool folder_open(Folder *folder, const char *path, bool force, Error *error) {
  *folder = (Folder){.path = path,
                     .force = force,
                     .created = access(path, F_OK) != 0,
                     .earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .names = g_ptr_array_new_with_free_func(g_free)};
  if (!folder->created && !g_file_test(path, G_FILE_TEST_IS_DIR))
    return REJECT(error, "%s is a file, but the results need a folder", path);
  if (!read_list(folder, error)) return false;
  g_autofree char *staging = g_build_filename(path, ".brazier-XXXXXX.part", NULL);
  if (g_mkdir_with_parents(path, 0777) != 0 || !g_mkdtemp(staging))
    return FAIL(error, "cannot write in %s: %s", path, strerror(errno));
  folder->staging = g_steal_pointer(&staging);
  return true;
}

static bool open_staged(const Folder *folder, const char *name, Draft *draft, Error *error) {
  g_autofree char *path = g_build_filename(folder->staging, name, NULL);
  draft->stream = NULL;
  return !error->status && !interrupted(error) && draft_open(draft, path, error);
}

bool folder_draft(Folder *folder, const char *name, Draft *draft, Error *error) {
  folder_check(folder, name, error);
  g_ptr_array_add(folder->names, g_strdup(name));
  return open_staged(folder, name, draft, error);
}

bool folder_draft_lasting(Folder *folder, const char *name, Draft *draft, Error *error) {
  g_ptr_array_add(folder->names, g_strdup_printf("%c%s", LASTING, name));
  return open_staged(folder, name, draft, error);
}

FILE *folder_read(const Folder *folder, const char *name, Error *error) {
  g_autofree char *path = g_build_filename(folder->staging, name, NULL);
  FILE *stream = error->status ? NULL : fopen(path, "rbe");
  if (!stream) error_set(error, STATUS_FAILED, "cannot read %s: %s", path, strerror(errno));
  return stream;
}

static bool move_in(const Folder *folder, const char *name, Error *error) {
  g_autofree char *from = g_build_filename(folder->staging, name, NULL),
                  *to = g_build_filename(folder->path, name, NULL),
                  *parent = g_path_get_dirname(to);
  return (g_mkdir_with_parents(parent, 0777) == 0 && rename(from, to) == 0) ||
         FAIL(error, "cannot write %s: %s", to, strerror(errno));
}

// What is left of an earlier run could be taken for a result of this one.
static void remove_stale(gpointer name, gpointer digest, gpointer context) {
  (void)digest;
  const Folder *folder = context;
  g_autofree char *path = g_build_filename(folder->path, name, NULL);
  if (is_ours(folder, name)) unlink(path);
}

static void publish(Folder *folder, Error *error) {
  Draft list;
  if (!open_staged(folder, LIST_NAME, &list, error)) return;
  for (guint index = 0; index < folder->names->len; index++) {
    const char *name = folder->names->pdata[index];
    if (*name == LASTING) continue;
    g_autofree char *digest = digest_of(folder->staging, name);
    fprintf(list.stream, "%s %s\n", digest, name);
    g_hash_table_remove(folder->earlier, name);
  }
  bool ok = draft_finish(&list, error);
  for (guint index = 0; ok && index < folder->names->len; index++) {
    const char *name = folder->names->pdata[index];
    ok = move_in(folder, name + (*name == LASTING), error);
  }
  if (ok && move_in(folder, LIST_NAME, error))
    g_hash_table_foreach(folder->earlier, remove_stale, folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

bool folder_close(Folder *folder, Error *error) {
  if (!folder->names) return false;
  if (folder->staging) {
    publish(folder, error);
    nftw(folder->staging, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  }
  if (error->status && folder->created) rmdir(folder->path);
  g_free(folder->staging);
  g_hash_table_unref(folder->earlier);
  g_ptr_array_unref(folder->names);
  *folder = (Folder){0};
  return !error->status;
}
