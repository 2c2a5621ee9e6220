#include "pipeline/checkpoint.h"

#include "base/memory.h"

#include <stdlib.h>
#include <zstd.h>

// More than can be on their way to the cache, so one of the last two checkpoints is always before
// the first frame that a killed run lacks.
enum { FRAMES_APART = 12 };
_Static_assert((int)FRAMES_APART > (int)LINE_MAX_SLOTS, "a checkpoint could outrun the cache");

typedef struct {
  char magic[12];
  int32_t frame;
  uint64_t key;
} Header;

static Header header_for(const Cache *cache, int frame) {
  return (Header){"BrazierState", frame, cache->key};
}

static void state_path(const Cache *cache, int slot, char path[PATH_CAPACITY]) {
  cache_path(cache, 0, path);
  char *name = (char *)path_name(path);
  snprintf(name, PATH_CAPACITY - (size_t)(name - path), "%d.state", slot);
}

// Returns its frame, or 0 if there is none. The caller unmaps the file.
static int open_state(const Cache *cache, const char *path, Mapping *file) {
  Header header;
  if (!file_map(path, file, &(Error){0}) || file->size < sizeof header) return 0;
  memcpy(&header, file->bytes, sizeof header);
  const Header expected = header_for(cache, header.frame);
  return memcmp(&header, &expected, sizeof header) == 0 ? header.frame : 0;
}

// False if it is damaged, or on an error.
static bool restore(Shot *shot, const Mapping *file, Error *error) {
  const Mapping packed = {file->bytes + sizeof(Header), file->size - sizeof(Header)};
  const unsigned long long size = ZSTD_getFrameContentSize(packed.bytes, packed.size);
  void *bytes = size < (1ULL << 40) ? malloc(size + 1) : NULL;
  const bool ok = bytes && ZSTD_decompress(bytes, size, packed.bytes, packed.size) == size &&
                  shot_restore(shot, bytes, size, error);
  free(bytes);
  return ok;
}

static bool resume(Checkpoints *checkpoints, Shot *shot, int wanted, Error *error) {
  char paths[2][PATH_CAPACITY];
  Mapping files[2];
  int frames[2];
  for (int slot = 0; slot < 2; slot++) {
    state_path(&shot->cache, slot, paths[slot]);
    frames[slot] = open_state(&shot->cache, paths[slot], &files[slot]);
  }
  for (int turn = 0; turn < 2 && !checkpoints->reached && !error->status; turn++) {
    const int slot = turn ^ (frames[1] > frames[0]);
    if (frames[slot] < 1 || frames[slot] > wanted) continue;
    if (restore(shot, &files[slot], error)) {
      checkpoints->reached = frames[slot];
      report_note(&shot->settings.reporter,
                  "the simulation goes on from its checkpoint after frame %d", frames[slot]);
    } else if (!error->status) {
      report_note(&shot->settings.reporter, "%s is damaged: passing it over", paths[slot]);
      remove(paths[slot]);
    }
  }
  file_unmap(&files[0]);
  file_unmap(&files[1]);
  return !error->status;
}

static bool write_state(const char *path, Header header, const void *bytes, size_t size,
                        Error *error) {
  const size_t room = ZSTD_compressBound(size);
  void *packed = memory_aligned(room, error);
  ZSTD_CCtx *context = ZSTD_createCCtx();
  Draft draft = {0};
  if (packed && (context || FAIL(error, "out of memory"))) {
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, -3);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size = ZSTD_compress2(context, packed, room, bytes, size);
    if ((!ZSTD_isError(size) || FAIL(error, "out of memory")) && draft_open(&draft, path, error)) {
      fwrite(&header, sizeof header, 1, draft.stream);
      fwrite(packed, 1, size, draft.stream);
    }
  }
  ZSTD_freeCCtx(context);
  free(packed);
  return draft_finish(&draft, error);
}

// Never in place of a later one.
static bool save(Shot *shot, int frame, int slot, Error *error) {
  char path[PATH_CAPACITY], *bytes = NULL;
  state_path(&shot->cache, slot, path);
  Mapping old;
  const int old_frame = open_state(&shot->cache, path, &old);
  file_unmap(&old);
  if (old_frame >= frame) return true;
  pool_charge(shot->pool, STAGE_ENCODE);
  size_t size = 0;
  FILE *memory = open_memstream(&bytes, &size);
  if (!memory) return FAIL(error, "out of memory");
  bool ok = shot_save(shot, memory, error) && !ferror(memory);
  ok = ((fclose(memory) == 0 && ok) || FAIL(error, "out of memory")) &&
       write_state(path, header_for(&shot->cache, frame), bytes, size, error);
  free(bytes);
  return ok;
}

bool checkpoints_simulate(Checkpoints *checkpoints, Shot *shot, Frame *frame, Error *error) {
  if (frame->cached || !shot->cache.folder) return shot_simulate(shot, frame, error);
  pool_charge(shot->pool, STAGE_READ);
  if ((!checkpoints->reached && !resume(checkpoints, shot, frame->number, error)) ||
      !shot_simulate(shot, frame, error))
    return false;
  checkpoints->reached = frame->number;
  const int place = frame->number / checkpoints->frame_step;
  return !place || place % FRAMES_APART ||
         save(shot, frame->number, place / FRAMES_APART % 2, error);
}
