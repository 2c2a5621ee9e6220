// A validated scene. src/scene/parameters.c gives each field's key, range and meaning.
#pragma once
#include "base/file.h"

enum { MAX_LAYERS = 64, MAX_RAMP_STOPS = 64, MAX_IMAGE_SIDE = 16384, NAME_CAPACITY = 64 };
enum { AUTO = -1 }; // in an integer or choice; a number that is `auto` holds NaN

typedef enum { QUALITY_DRAFT, QUALITY_GOOD, QUALITY_FINAL } Quality;
typedef enum { MODEL_RAMP, MODEL_FLAME, MODEL_COLOUR } ShadeModel;
typedef enum { FALLOFF_SMOOTHSTEP, FALLOFF_BIWEIGHT } Falloff;
typedef enum { DRAW_VOLUME } DrawStyle;
typedef enum { TONE_FILMIC, TONE_CLIP } ToneCurve;
typedef enum { BACKGROUND_TRANSPARENT, BACKGROUND_COLOUR } BackgroundKind;

typedef struct {
  int count;
  double stops[MAX_RAMP_STOPS][4]; // kelvin, then linear R, G, B
} Ramp;

typedef struct {
  int kind; // BackgroundKind or AUTO
  double colour[3];
} Background;

typedef struct {
  double eye_m[3], look_at_m[3];
  double fov_degrees;
} CameraSettings;

typedef struct {
  double wind_m_per_s[3];
  double resolution, eddy_viscosity, courant;
  int cell_budget;
} AirSettings;

typedef struct {
  int model;   // ShadeModel or AUTO
  int falloff; // Falloff
  double extinction_per_m;
  Ramp ramp;
  double brightness_per_m, reference_k, contrast;
  double sheet_density, sheet_width, core;
} Shade;

typedef struct {
  char name[NAME_CAPACITY];
  const struct Method *method;
  void *settings; // the method's own struct; owned
  int draw;       // DrawStyle
  Shade shade;
} Layer;

typedef struct {
  int version;
  int size_px[2];
  double fps;
  int frames, seed;
  CameraSettings camera;
  AirSettings air;
  double exposure_stops;
  int tone;       // ToneCurve
  int depth_bits; // or AUTO
  Background background;
  int layer_count;
  Layer layers[MAX_LAYERS];
} Scene;
