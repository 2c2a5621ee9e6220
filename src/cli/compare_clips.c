#include "cli/compare_clips.h"

#include "base/text.h"

enum { MAX_LABEL_LETTERS = 200 };

typedef struct {
  const Options *options;
  CompareRequest *request;
  GStringChunk *strings;
  const char *values[MAX_CLIPS]; // of the last key that was varied
  Error *error;
} Chooser;

// Takes over `text`.
static const char *keep(Chooser *chooser, char *text) {
  const char *kept = g_string_chunk_insert(chooser->strings, text);
  g_free(text);
  return kept;
}

static bool add_clip(Chooser *chooser, ClipRequest clip) {
  CompareRequest *request = chooser->request;
  if (request->clip_count == MAX_CLIPS)
    return REJECT(chooser->error,
                  "more than the limit of %d clips; write a sequence as name.####.png", MAX_CLIPS);
  request->clips[request->clip_count++] = clip;
  return true;
}

// Up to the next comma that is outside brackets and quotes.
static size_t value_length(const char *text) {
  size_t length = 0;
  char quote = 0;
  for (int depth = 0; text[length] && (text[length] != ',' || depth > 0 || quote); length++) {
    const char letter = text[length];
    if (quote ? letter == quote : letter == '"' || letter == '\'')
      quote = (char)(quote ? 0 : letter);
    else if (!quote)
      depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
  }
  return length;
}

static bool apply_value(Chooser *chooser, ClipRequest *clip, const char *key, const char *value) {
  const char *setting = keep(chooser, g_strconcat(key, "=", value, NULL)),
             *shown =
                 setting + (g_str_has_prefix(key, "layers.main.") ? strlen("layers.main.") : 0);
  clip->label = clip->label ? keep(chooser, g_strconcat(clip->label, ", ", shown, NULL)) : shown;
  clip->own_size |= strcmp(key, "size") == 0;
  if (strcmp(key, "quality") == 0) {
    const int quality = text_choice("draft|good|final", value);
    clip->quality = (Quality)quality;
    return quality >= 0 ||
           REJECT(chooser->error, "--vary quality needs draft, good or final, not '%s'", value);
  }
  int count = 0;
  while (clip->overrides[count]) count++;
  if (count == MAX_CLIP_OVERRIDES)
    return REJECT(chooser->error, "more than the limit of %d --vary", MAX_CLIP_OVERRIDES);
  clip->overrides[count] = setting;
  return true;
}

// Each clip so far becomes one for each value, and they make a row of the grid.
static bool vary(Chooser *chooser, const char *argument) {
  CompareRequest *request = chooser->request;
  const char *equals = strchr(argument, '=');
  if (!equals || equals == argument)
    return REJECT(chooser->error, "--vary needs KEY=A,B,C, not '%s'", argument);
  const char *key = keep(chooser, g_strndup(argument, (gsize)(equals - argument)));
  const CompareRequest before = *request;
  request->clip_count = 0;
  for (int index = 0; index < before.clip_count; index++)
    for (const char *comma = equals; *comma; comma += 1 + value_length(comma + 1)) {
      const char *value = keep(chooser, g_strstrip(g_strndup(comma + 1, value_length(comma + 1))));
      ClipRequest clip = before.clips[index];
      if (!*value) return REJECT(chooser->error, "--vary %s: a value is empty", argument);
      if (!apply_value(chooser, &clip, key, value) || !add_clip(chooser, clip)) return false;
      chooser->values[request->clip_count - 1] = value;
    }
  if (before.clip_count > 1 && !options_value(chooser->options, "columns"))
    request->columns = request->clip_count / before.clip_count;
  return true;
}

static bool vary_all(Chooser *chooser) {
  const Options *options = chooser->options;
  if (!options_value(options, "vary")) return true;
  if (options->word_count != 1 || names_footage(options->subject))
    return REJECT(chooser->error,
                  "--vary takes one scene, as in: compare campfire --vary seed=1,2");
  // They are one scene, so they differ only where they are meant to.
  chooser->request->own |= 1u << OWN_CAMERA | 1u << OWN_SEED;
  for (const KeyValue *flag = options->given; flag < options->given + options->given_count;
       flag++) {
    if (strcmp(flag->key, "vary") != 0) continue;
    if (g_str_has_prefix(flag->value, "fps=") || g_str_has_prefix(flag->value, "speed"))
      chooser->request->own |= 1u << OWN_CLOCK;
    if (!vary(chooser, flag->value)) return false;
  }
  return true;
}

static bool apply_labels(Chooser *chooser) {
  const Options *options = chooser->options;
  CompareRequest *request = chooser->request;
  int count = 0;
  for (const KeyValue *flag = options->given; flag < options->given + options->given_count;
       flag++) {
    if (strcmp(flag->key, "label") != 0) continue;
    if (count == request->clip_count)
      return REJECT(chooser->error, "--label '%s' has no clip: there are %d", flag->value, count);
    if (!g_utf8_validate(flag->value, -1, NULL))
      return REJECT(chooser->error, "--label number %d is not UTF-8", count + 1);
    if (g_utf8_strlen(flag->value, -1) > MAX_LABEL_LETTERS)
      return REJECT(chooser->error, "--label number %d passes the limit of %d letters", count + 1,
                    MAX_LABEL_LETTERS);
    request->clips[count++].label = flag->value;
  }
  return true;
}

// By its label, its source or its value, or else by its place. Anything else is one more clip.
static bool choose_reference(Chooser *chooser) {
  CompareRequest *request = chooser->request;
  const char *name = options_value(chooser->options, "reference");
  if (!name) return true;
  for (int index = request->clip_count - 1; index >= 0; index--)
    if (g_strcmp0(name, request->clips[index].label) == 0 ||
        g_strcmp0(name, chooser->values[index]) == 0 ||
        strcmp(name, request->clips[index].source) == 0)
      request->reference = index;
  const char *rest = name;
  int place = 0;
  const bool is_number = text_read_count(&rest, 0, MAX_FRAME, &place) && !*rest,
             is_place = is_number && place >= 1 && place <= request->clip_count;
  if (request->reference != NO_REFERENCE)
    return !is_place || place - 1 == request->reference ||
           REJECT(chooser->error,
                  "--reference %s could be clip %d or clip %d; give its label, such as '%s'", name,
                  place, request->reference + 1, request->clips[request->reference].label);
  if (is_number && !is_place)
    return REJECT(chooser->error, "--reference %s: the clips are 1 to %d", name,
                  request->clip_count);
  request->reference = is_place ? place - 1 : request->clip_count;
  return is_place ||
         add_clip(chooser, (ClipRequest){.source = name, .quality = request->shot.quality});
}

// A file's name, with its folder if that is what tells it from another.
static const char *usual_label(const CompareRequest *request, const char *source) {
  for (const ClipRequest *other = request->clips; other < request->clips + request->clip_count;
       other++)
    if (strcmp(other->source, source) != 0 &&
        strcmp(path_name(other->source), path_name(source)) == 0)
      return source;
  return *path_name(source) == '#' || *path_name(source) == '%' ? source : path_name(source);
}

// Tables and votes name clips by their labels, so no two may be the same.
static void finish_labels(Chooser *chooser) {
  CompareRequest *request = chooser->request;
  for (int index = 0; index < request->clip_count; index++) {
    ClipRequest *clip = &request->clips[index];
    clip->label = keep(
        chooser, printable_text(clip->label ? clip->label : usual_label(request, clip->source)));
    for (int earlier = 0; earlier < index; earlier++)
      if (strcmp(clip->label, request->clips[earlier].label) == 0) {
        clip->label = keep(chooser, g_strdup_printf("%s (%d)", clip->label, index + 1));
        earlier = -1;
      }
  }
}

bool choose_clips(const Options *options, CompareRequest *request, GStringChunk *strings,
                  Error *error) {
  Chooser chooser = {options, request, strings, .error = error};
  for (int word = 0; word < options->word_count; word++)
    if (!add_clip(&chooser,
                  (ClipRequest){.source = options->words[word], .quality = request->shot.quality}))
      return false;
  if (!vary_all(&chooser) || !apply_labels(&chooser) || !choose_reference(&chooser)) return false;
  finish_labels(&chooser);
  return request->clip_count > 1 || REJECT(error, "compare needs two or more scenes, sequences or "
                                                  "videos, or one scene and --vary KEY=A,B");
}
