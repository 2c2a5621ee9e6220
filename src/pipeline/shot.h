// One scene made ready to give any of its frames. The steps are separate so that a caller may
// overlap them across frames, or keep particles and render them again.
#pragma once
#include "formats/footage.h"
#include "pipeline/cache.h"
#include "pipeline/reporter.h"
#include "render/renderer.h"

typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_CUDA } DeviceChoice;

typedef struct {
  Quality quality;
  DeviceChoice device;
  const char *lanes;        // NULL for the widest
  const char *cache_folder; // NULL for no cache
  Reporter reporter;
} ShotSettings;

// Starts zeroed but for its number.
typedef struct {
  int number;
  Particles layers[MAX_LAYERS];
  bool cached; // its simulated layers came from the cache
} Frame;

typedef struct {
  Scene *scene;
  ShotSettings settings;
  Pool *pool;
  Cache cache;
  Device *simulating, *rendering, *fetching; // one each, as the three may run at once
  bool on_cuda;
  struct Simulation *simulation; // made when first needed, like the renderer
  Renderer *renderer;
  Footage plates[2]; // the colour and the depth
  int plate_frame;   // the one that the renderer has
} Shot;

// Loads the files that the scene names and fills in its `auto` settings. The scene and the pool
// must outlive the shot. Close it even if this fails.
bool shot_open(Shot *shot, Scene *scene, const ShotSettings *settings, Pool *pool, Error *error);
void shot_close(Shot *shot);
// Names those of these frames that a plate lacks.
bool shot_check_plates(const Shot *shot, FrameRange range, Error *error);

// The steps, in order. Those marked "at once" may run for several frames at a time.
bool shot_import(const Shot *shot, Frame *frame, Error *error);      // at once
void shot_read_cache(const Shot *shot, Frame *frame);                // at once
bool shot_simulate(Shot *shot, Frame *frame, Error *error);          // frames must rise
bool shot_write_cache(const Shot *shot, Frame *frame, Error *error); // at once
// Each picture's format says how to develop it. The frame's particles stay whole.
bool shot_render(Shot *shot, Frame *frame, Picture *pictures, int count, Error *error);
bool shot_fetch(Shot *shot, Picture *pictures, int count, Error *error);

// The first four steps together.
bool shot_particles(Shot *shot, Frame *frame, Error *error);
// The simulation's state after its last frame. A shot that has simulated nothing yet can be
// restored.
bool shot_save(Shot *shot, FILE *stream, Error *error);
bool shot_restore(Shot *shot, const void *bytes, size_t size, Error *error);

long long frame_particle_count(const Frame *frame);
void frame_release(const Shot *shot, Frame *frame);
