#include "compare/lineup.h"

#include "pipeline/imports.h"

enum { USUAL_FPS = 24, USUAL_WIDEST_PX = 3840 };

Layout lineup_plain_layout(const Lineup *lineup) {
  for (int index = 0; index < lineup->request->layout_count; index++)
    if (lineup->request->layouts[index] <= LAYOUT_GRID) return lineup->request->layouts[index];
  const bool upright = lineup->size_px[1] > lineup->size_px[0];
  return lineup->count <= (upright ? 5 : 3) && !lineup->request->columns ? LAYOUT_ROW : LAYOUT_GRID;
}

void lineup_grid(const Lineup *lineup, Layout layout, int grid[2]) {
  const int count = lineup->count, asked = lineup->request->columns;
  const int cells = layout == LAYOUT_WIPE ? count - 1 : count;
  grid[0] = layout == LAYOUT_ROW ? cells : asked ? MIN(asked, cells) : (int)ceil(sqrt(cells));
  if (layout == LAYOUT_DIFFERENCE && count <= 4 && !asked) grid[0] = count;
  grid[1] = (int)ceil((double)cells / grid[0]);
  // Each difference lies under its clip, or beside a lone pair.
  if (layout == LAYOUT_DIFFERENCE && count == 2 && !asked)
    grid[0] = 3;
  else if (layout == LAYOUT_DIFFERENCE)
    grid[1] *= 2;
}

// Footage keeps its pixels if it can, since a scene can be rendered at any size.
static const Clip *size_setter(const Lineup *lineup) {
  const int reference = lineup->request->reference;
  if (reference != NO_REFERENCE && !lineup->clips[reference].scene)
    return &lineup->clips[reference];
  for (const Clip *clip = lineup->clips; clip < lineup->clips + lineup->count; clip++)
    if (!clip->scene) return clip;
  return lineup->clips;
}

static bool choose_size(Lineup *lineup, Error *error) {
  const CompareRequest *request = lineup->request;
  const Clip *setter = size_setter(lineup);
  int *size_px = lineup->size_px, grid[2];
  memcpy(size_px, request->size_px[0] ? request->size_px : setter->size_px, sizeof lineup->size_px);
  lineup_grid(lineup, lineup_plain_layout(lineup), grid);
  const double shrink = (double)USUAL_WIDEST_PX / (grid[0] * size_px[0]);
  for (int side = 0; side < 2 && !request->size_px[0] && setter->scene && shrink < 1; side++)
    size_px[side] = (int)fmax(round(size_px[side] * shrink), 1);
  for (int index = -1; index < request->layout_count; index++) {
    if (index >= 0) lineup_grid(lineup, request->layouts[index], grid);
    if (MAX(grid[0] * size_px[0], grid[1] * size_px[1]) > MAX_IMAGE_SIDE)
      return REJECT(error,
                    "%d by %d panels of %dx%d pass the limit of %d pixels a side; lower --size",
                    grid[0], grid[1], size_px[0], size_px[1], MAX_IMAGE_SIDE);
  }
  for (Clip *clip = lineup->clips; clip < lineup->clips + lineup->count; clip++) {
    const int *own = clip->size_px;
    if (clip->scene && !clip->request->own_size)
      memcpy(clip->scene->size_px, size_px, sizeof lineup->size_px);
    else if (own[0] != size_px[0] || own[1] != size_px[1])
      clip_note(clip, "scaled from %dx%d%s", own[0], own[1],
                own[0] * size_px[1] == own[1] * size_px[0] ? "" : ", with black bars");
  }
  return true;
}

static bool plays_files(const Clip *clip) {
  if (!clip->scene) return clip->footage.kind == FOOTAGE_SEQUENCE;
  for (int layer = 0; layer < clip->scene->layer_count; layer++)
    if (import_is_sequence(&clip->scene->layers[layer])) return true;
  return false;
}

static bool is_still(const Clip *clip) {
  return !clip->scene && clip->footage.kind == FOOTAGE_STILL;
}

// Returns how many of the comparison's frames the clip lasts.
static int set_clock(const Lineup *lineup, Clip *clip) {
  const int own_count = frame_range_count(clip->frames);
  if (!clip->fps || fabs(clip->fps / lineup->fps - 1) < 1e-9) return own_count;
  if (plays_files(clip) || lineup->request->own & 1u << OWN_CLOCK) {
    clip_note(clip, "%g frames a second, played frame by frame", clip->fps);
    return own_count;
  }
  if (clip->scene) {
    clip->scene->fps = lineup->fps;
  } else {
    clip->pace = clip->fps / lineup->fps;
    clip_note(clip, "retimed from %g frames a second", clip->fps);
  }
  return (int)CLAMP(own_count * lineup->fps / clip->fps + 1e-6, 1, MAX_FRAME);
}

// Files go by their own numbers if they have the ones asked for.
static bool cover_frames(const Lineup *lineup, Clip *clip, int length, Error *error) {
  const FrameRange frames = lineup->frames;
  const int last = frame_range_at(frames, frame_range_count(frames) - 1);
  if (lineup->request->frames.step && plays_files(clip) && frames.first >= clip->frames.first &&
      last <= clip->frames.last) {
    clip->frames.first = 1;
    return true;
  }
  if (is_still(clip)) return true;
  if (last > length && (!clip->scene || plays_files(clip)))
    return REJECT(error, "%s lasts %d frames at %g a second, but --frames runs to %d",
                  clip->request->source, length, lineup->fps, last);
  if (last < length && !lineup->request->frames.step)
    clip_note(clip, "cut from %d frames to %d", length, last);
  if (clip->frames.first != 1)
    clip_note(clip, "starts at its file %d", clip_frame(clip, frames.first));
  return true;
}

static bool choose_frames(Lineup *lineup, Error *error) {
  const CompareRequest *request = lineup->request;
  lineup->fps = request->fps;
  for (int index = 0; index < lineup->count && !lineup->fps; index++)
    lineup->fps = lineup->clips[index].fps;
  if (!lineup->fps) lineup->fps = USUAL_FPS;
  int lengths[MAX_CLIPS], shortest = 0;
  for (int index = 0; index < lineup->count; index++) {
    lengths[index] = set_clock(lineup, &lineup->clips[index]);
    if (!is_still(&lineup->clips[index]) && (!shortest || lengths[index] < shortest))
      shortest = lengths[index];
  }
  lineup->frames = request->frames.step ? request->frames : (FrameRange){1, MAX(shortest, 1), 1};
  if (lineup->frames.first < 1) return REJECT(error, "--frames: frame 1 is the first");
  for (int index = 0; index < lineup->count; index++)
    if (!cover_frames(lineup, &lineup->clips[index], lengths[index], error)) return false;
  return true;
}

static bool take_speed(Scene *to, const Scene *from, Error *error) {
  to->speed = from->speed;
  return tracks_copy(&to->tracks, &to->speed, from->tracks, &from->speed, sizeof to->speed, error);
}

static bool follow_leader(const Lineup *lineup, Clip *clip, const Clip *leader, Error *error) {
  const unsigned own = lineup->request->own;
  Scene *scene = clip->scene;
  const Scene *first = leader->scene;
  if (!(own & 1u << OWN_SEED) && scene->seed != first->seed) {
    scene->seed = first->seed;
    clip_note(clip, "takes the first scene's seed");
  }
  if (!(own & 1u << OWN_CLOCK)) {
    if (scene->speed != first->speed) clip_note(clip, "takes the first scene's speed");
    if (!take_speed(scene, first, error)) return false;
  }
  return own & 1u << OWN_CAMERA || scene_take_camera(scene, first, error);
}

// Before any scene is opened, which fills in its camera's `auto` settings.
static void note_cameras(Lineup *lineup) {
  const Scene *first = NULL;
  for (Clip *clip = lineup->clips; clip < lineup->clips + lineup->count; clip++) {
    if (!clip->scene || lineup->request->own & 1u << OWN_CAMERA) continue;
    if (!first) first = clip->scene;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): both began zeroed, and `auto` is NaN
    if (memcmp(&clip->scene->camera, &first->camera, sizeof first->camera) != 0)
      clip_note(clip, "takes the first scene's camera");
  }
}

static bool same_particles(const Clip *a, const Clip *b) {
  return a->scene && a->shot.cache.key == b->shot.cache.key &&
         a->shot.cache.layer_count == a->scene->layer_count &&
         b->shot.cache.layer_count == b->scene->layer_count;
}

static bool open_clips(Lineup *lineup, Error *error) {
  const Clip *leader = NULL;
  note_cameras(lineup);
  for (int index = 0; index < lineup->count; index++) {
    Clip *clip = &lineup->clips[index];
    const FrameRange own = {clip_frame(clip, lineup->frames.first),
                            clip_frame(clip, lineup->frames.last), lineup->frames.step};
    clip->simulator = index;
    if (!clip->scene) {
      if (plays_files(clip) && !footage_check(&clip->footage, own, error)) return false;
      continue;
    }
    ShotSettings settings = lineup->request->shot;
    settings.quality = clip->request->quality;
    if ((leader && !follow_leader(lineup, clip, leader, error)) ||
        !imports_check(clip->scene, own, lineup->pool, error) ||
        !shot_open(&clip->shot, clip->scene, &settings, lineup->pool, error))
      return false;
    if (!leader) leader = clip;
    for (int earlier = index - 1; earlier >= 0; earlier--)
      if (same_particles(&lineup->clips[earlier], clip)) clip->simulator = earlier;
  }
  return true;
}

bool lineup_open(Lineup *lineup, const CompareRequest *request, Pool *pool, Error *error) {
  lineup->request = request;
  lineup->pool = pool;
  lineup->count = request->clip_count;
  for (int index = 0; index < lineup->count; index++)
    if (!clip_load(&lineup->clips[index], &request->clips[index], request, error)) return false;
  if (!choose_size(lineup, error) || !choose_frames(lineup, error) || !open_clips(lineup, error))
    return false;
  for (int index = 0; index < lineup->count; index++)
    if (lineup->clips[index].fitting->len)
      report_note(&request->shot.reporter, "%s: %s", lineup_label(lineup, index),
                  lineup->clips[index].fitting->str);
  return true;
}

void lineup_close(Lineup *lineup) {
  for (int index = 0; index < lineup->count; index++) clip_close(&lineup->clips[index]);
}
