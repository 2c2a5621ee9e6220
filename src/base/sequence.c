#include "base/sequence.h"

#include "base/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

bool sequence_names_several(const char *pattern) {
  return sequence_is_numbered(pattern) && access(pattern, F_OK) != 0;
}

void sequence_path(const char *pattern, int frame, char path[PATH_CAPACITY]) {
  const Placeholder place = find_placeholder(pattern);
  if (place.length)
    snprintf(path, PATH_CAPACITY, "%.*s%0*d%s", place.start, pattern, place.digits, frame,
             pattern + place.start + place.length);
  else
    snprintf(path, PATH_CAPACITY, "%s", pattern);
}

void sequence_companion(const char *pattern, const char *ending, char path[PATH_CAPACITY]) {
  const Placeholder place = find_placeholder(pattern);
  const char *extension = path_extension(pattern), *name = path_name(pattern);
  const char *stop = place.length ? pattern + place.start : extension;
  const char *rest = stop + place.length < extension ? stop + place.length : extension;
  while (place.length && stop > name && strchr("._- ", stop[-1])) stop--;
  snprintf(path, PATH_CAPACITY, "%.*s%s%.*s%s", (int)(stop - pattern), pattern,
           stop == name ? "frames" : "", (int)(extension - rest), rest, ending);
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

static bool has_file(const char *pattern, int frame) {
  char path[PATH_CAPACITY];
  sequence_path(pattern, frame, path);
  return access(path, F_OK) == 0;
}

bool sequence_check(const char *pattern, FrameRange range, Error *error) {
  char gaps[200] = "", path[PATH_CAPACITY];
  int missing = 0;
  for (int frame = range.first; frame <= range.last; frame += range.step) {
    if (has_file(pattern, frame)) continue;
    if (!missing) sequence_path(pattern, frame, path);
    const int first = frame;
    while (frame + range.step <= range.last && !has_file(pattern, frame + range.step))
      frame += range.step;
    if (strlen(gaps) < sizeof gaps - 32)
      text_append(gaps, sizeof gaps, frame > first ? "%s%d-%d" : "%s%d", missing ? ", " : "", first,
                  frame);
    else if (!strchr(gaps, '.'))
      text_append(gaps, sizeof gaps, ", ...");
    missing += (frame - first) / range.step + 1;
  }
  return !missing || REJECT(error, "%s: frame%s %s of the sequence %s missing", path,
                            missing > 1 ? "s" : "", gaps, missing > 1 ? "are" : "is");
}

bool frame_range_parse(const char *text, FrameRange *range, Error *error) {
  const char *rest = text;
  const bool begun = text_read_count(&rest, 0, MAX_FRAME, &range->first);
  range->last = range->first;
  range->step = 1;
  if (begun && text_read_count(&rest, '-', MAX_FRAME, &range->last))
    text_read_count(&rest, 'x', MAX_FRAME, &range->step);
  return (begun && !*rest && range->first <= range->last && range->step > 0) ||
         REJECT(error, "--frames needs 7, 1-48 or 1-240x4, rising and at most %d, not '%s'",
                MAX_FRAME, text);
}
