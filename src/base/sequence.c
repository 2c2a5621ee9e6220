#include "base/sequence.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  int start, length; // of the placeholder in the pattern; length 0 if there is none
  int digits;
} Placeholder;

// The last one in the name, so that "take #2.####.tif" works.
static Placeholder find_placeholder(const char *pattern) {
  Placeholder found = {0};
  for (const char *at = path_name(pattern); *at; at++) {
    const int hashes = (int)strspn(at, "#"), start = (int)(at - pattern);
    const int width_length = *at == '%' ? (int)strspn(at + 1, "0123456789") : 0;
    if (hashes) {
      found = (Placeholder){start, hashes, hashes};
      at += hashes - 1;
    } else if (*at == '%' && width_length <= 2 && at[width_length + 1] == 'd') {
      found = (Placeholder){start, width_length + 2, (int)strtol(at + 1, NULL, 10)};
    }
  }
  return found;
}

bool sequence_is_numbered(const char *pattern) { return find_placeholder(pattern).length > 0; }

void sequence_path(const char *pattern, int frame, char path[PATH_CAPACITY]) {
  const Placeholder place = find_placeholder(pattern);
  if (place.length)
    snprintf(path, PATH_CAPACITY, "%.*s%0*d%s", place.start, pattern, place.digits, frame,
             pattern + place.start + place.length);
  else
    snprintf(path, PATH_CAPACITY, "%s", pattern);
}

bool sequence_find(const char *pattern, FrameRange *range, Error *error) {
  const char *name = path_name(pattern);
  const size_t prefix_length = (size_t)find_placeholder(name).start;
  char path[PATH_CAPACITY];
  snprintf(path, sizeof path, "%.*s.", (int)(name - pattern), pattern);
  *range = (FrameRange){MAX_FRAME, -1, 1};
  DIR *folder = opendir(path);
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    if (strlen(entry->d_name) <= prefix_length) continue;
    const long frame = strtol(entry->d_name + prefix_length, NULL, 10);
    if (frame < 0 || frame > MAX_FRAME) continue;
    sequence_path(name, (int)frame, path);
    if (strcmp(path, entry->d_name) != 0) continue;
    if (frame < range->first) range->first = (int)frame;
    if (frame > range->last) range->last = (int)frame;
  }
  if (folder) closedir(folder);
  return range->last >= 0 || REJECT(error, "%s: no file matches this sequence", pattern);
}
