#include "formats/format.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <sys/stat.h>

extern const Format PNG_FORMAT, TIFF_FORMAT, EXR_FORMAT, H264_FORMAT, H265_FORMAT, PRORES_FORMAT,
    VP9_FORMAT, FFV1_FORMAT, GIF_FORMAT, PLY_FORMAT, VDB_FORMAT;
const Format *const FORMATS[] = {&PNG_FORMAT,  &TIFF_FORMAT,   &EXR_FORMAT,
                                 &H264_FORMAT, &PRORES_FORMAT, &VP9_FORMAT,
                                 &FFV1_FORMAT, &GIF_FORMAT,    NULL};
static const Format *const PARTICLE_FORMATS[] = {&PLY_FORMAT, &VDB_FORMAT, NULL};

static const Format *find(const Format *const *formats, const char *path, Error *error) {
  char known[128] = "";
  for (const Format *format; (format = *formats); formats++)
    for (int form = 0; form < COUNT_OF(format->extensions) && format->extensions[form]; form++) {
      text_append(known, sizeof known, " %s", format->extensions[form]);
      if (strcasecmp(path_extension(path), format->extensions[form]) != 0) continue;
      if (format->write || format->open_video || format->write_particles) return format;
      error_set(error, STATUS_BAD_INPUT,
                "%s: this build of Brazier was made without %s; it needs -D%s=enabled", path,
                format->name, format->feature);
    }
  error_set(error, STATUS_BAD_INPUT, "%s: the extension picks the format, and is one of%s", path,
            known);
  return NULL;
}

const Format *format_for(const char *path, Error *error) {
  if (text_choice(".ply|.vdb", path_extension(path)) >= 0)
    error_set(error, STATUS_BAD_INPUT, "%s: particles and voxels come from `brazier export`", path);
  return find(FORMATS, path, error);
}

const Format *particle_format_for(const char *path, Error *error) {
  return find(PARTICLE_FORMATS, path, error);
}

const Format *format_with_codec(const Format *format, int codec) {
  if (codec == AUTO || text_choice(".mp4|.mov|.mkv", format->extensions[0]) < 0) return format;
  return codec == CODEC_H265 ? &H265_FORMAT : &H264_FORMAT;
}

bool check_replaceable(const char *path, const char *mark, Error *error) {
  struct stat status;
  if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0)) return true;
  Mapping file;
  if (!file_map(path, &file, error)) return false;
  const bool ours = memmem(file.bytes, file.size, mark, strlen(mark));
  file_unmap(&file);
  return ours ||
         REJECT(error, "%s exists and Brazier did not write it; --force overwrites it", path);
}
