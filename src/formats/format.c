#include "formats/format.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <sys/stat.h>

extern const Format PNG_FORMAT, TIFF_FORMAT, MP4_FORMAT;
const Format *const FORMATS[] = {&PNG_FORMAT, &TIFF_FORMAT, &MP4_FORMAT, NULL};

const Format *format_for(const char *path, Error *error) {
  char known[128] = "";
  for (int index = 0; FORMATS[index]; index++) {
    const Format *format = FORMATS[index];
    for (int form = 0; form < COUNT_OF(format->extensions) && format->extensions[form]; form++) {
      text_append(known, sizeof known, " %s", format->extensions[form]);
      if (strcasecmp(path_extension(path), format->extensions[form]) != 0) continue;
      if (format->write || format->open_video) return format;
      error_set(error, STATUS_BAD_INPUT, "%s: this build of Brazier was made without %s", path,
                format->name);
    }
  }
  error_set(error, STATUS_BAD_INPUT, "%s: the extension picks the format, and is one of%s", path,
            known);
  return NULL;
}

bool check_replaceable(const char *path, const char *mark, Error *error) {
  struct stat status;
  if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0)) return true;
  Mapping file;
  if (!file_map(path, &file, error)) return false;
  // A TIFF has the mark near its end, so look there first.
  const size_t tail = file.size < 65536 ? file.size : 65536, length = strlen(mark);
  const bool ours = memmem(file.bytes + file.size - tail, tail, mark, length) ||
                    memmem(file.bytes, file.size, mark, length);
  file_unmap(&file);
  return ours ||
         REJECT(error, "%s exists and Brazier did not write it; --force overwrites it", path);
}
