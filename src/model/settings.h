// A validated scene. src/scene/parameters.c gives each field's key, range and meaning.
#pragma once
#include "base/file.h"
#include "model/output_settings.h"
#include "model/track.h"
#include "model/world.h"

enum { MAX_LAYERS = 64, MAX_RAMP_STOPS = 64, MAX_IMAGE_SIDE = 16384 };
enum { AUTO = -1 }; // in an integer or choice; a number that is `auto` holds NaN

typedef enum { QUALITY_DRAFT, QUALITY_GOOD, QUALITY_FINAL } Quality;
#define CHAN_ORDERS "zxy|xyz|xzy|yxz|yzx|zyx"
#define QUALITY_NAMES "draft|good|final"
typedef enum {
  MODEL_RAMP,
  MODEL_FLAME,
  MODEL_COLOUR,
  MODEL_EMBER,
  MODEL_SMOKE,
  MODEL_SCATTER
} ShadeModel;
typedef enum { FUEL_GAS, FUEL_ALCOHOL, FUEL_WAX, FUEL_WOOD, FUEL_OIL } Fuel;
typedef enum { SEARCH_TREE, SEARCH_BRUTE } Search;
typedef enum { FALLOFF_SMOOTHSTEP, FALLOFF_BIWEIGHT } Falloff;
typedef enum {
  DRAW_VOLUME,
  DRAW_STREAKS,
  DRAW_POINTS,
  DRAW_LINES,
  DRAW_TRIANGLES,
  DRAW_SPRITES,
  DRAW_CROSSED
} DrawStyle;
typedef enum { BLEND_ADDITIVE, BLEND_OVER } Blend;
typedef enum {
  TEXTURE_SOFT,
  TEXTURE_DISC,
  TEXTURE_RING,
  TEXTURE_STAR,
  TEXTURE_FLAME,
  TEXTURE_SMOKE
} TextureName;
typedef enum { SPRITE_ALPHA_OWN, SPRITE_ALPHA_DARKNESS } SpriteAlpha;
typedef enum { VIEW_PERSPECTIVE, VIEW_ORTHOGRAPHIC } ViewKind;
typedef enum { TONE_FILMIC, TONE_CLIP } ToneCurve;

typedef struct {
  int count;
  double stops[MAX_RAMP_STOPS][4]; // kelvin, then linear R, G, B
} Ramp;

typedef struct {
  double eye_m[3], look_at_m[3];
  double fov_degrees, extent_m, near_m, far_m;
  int projection; // ViewKind
  double orbit_degrees_per_s, roll_degrees, shutter_degrees;
  int motion_blur;
  double aperture_m, focus_m;
  char file[PATH_CAPACITY];
  double file_scale;
  int file_up, file_order;
  bool file_read; // into the fields above
} CameraSettings;

typedef struct {
  double wind_m_per_s[3], gust_m_per_s, gust_s;
  double vortex_centre_m[3], vortex_m_per_s, vortex_radius_m;
  double expansion, room, resolution, eddy_viscosity, courant;
  int cell_budget;
} AirSettings;

typedef struct {
  double exposure_stops, white_k;
  double glow, glow_size, haze;
  int tone; // ToneCurve
  int antialias;
} FilmSettings;

typedef struct {
  int model;   // ShadeModel or AUTO
  int falloff; // Falloff
  double extinction_per_m;
  Ramp ramp;
  double brightness_per_m, reference_k, contrast;
  double sheet_density, sheet_width, core;
  int fuel; // Fuel
  double blue_k, tint[3], cast;
  double colour[3], forward, bounce;
} Shade;

// For every draw style but `volume`.
typedef struct {
  int blend, texture, alpha; // Blend, TextureName and SpriteAlpha
  double size, opacity, width_px, line_s;
  char file[PATH_CAPACITY];
  int image_size_px[2];
  unsigned char *image; // that file's pixels, as sRGB with straight alpha; owned
} Style;

typedef struct {
  char name[NAME_CAPACITY];
  const struct Method *method;
  void *settings; // the method's own struct; owned
  int draw;       // DrawStyle
  int visible;
  Shade shade;
  Style style;
  double thinning_m, least_share;
} Layer;

typedef struct {
  int version;
  int size_px[2];
  double fps, speed;
  int frames, seed;
  CameraSettings camera;
  AirSettings air;
  FilmSettings film;
  char plate[PATH_CAPACITY], plate_depth[PATH_CAPACITY];
  int search; // Search
  OutputSettings output;
  int layer_count, object_count, light_count;
  Layer layers[MAX_LAYERS];
  Object objects[MAX_OBJECTS];
  Light lights[MAX_LIGHTS];
  Track *tracks; // they point into the scene, so it must not be moved
} Scene;

// The fire's own clock, which is 0 at frame 1. Keyframes are on it.
double scene_time_s(const Scene *scene, int frame);
CameraSettings scene_camera(const Scene *scene, double time_s);
// With its keyframes.
bool scene_take_camera(Scene *to, const Scene *from, Error *error);
// Gives whatever is still `auto` its usual value.
void shade_settle(Shade *shade);
// NULL if there is none of that name.
const Object *scene_object(const Scene *scene, const char *name);
void scene_free(Scene *scene);
