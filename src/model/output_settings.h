// How frames are delivered. src/scene/output_parameters.c gives each field's key and meaning.
#pragma once

typedef enum { BACKGROUND_TRANSPARENT, BACKGROUND_COLOUR } BackgroundKind;

typedef struct {
  int kind; // BackgroundKind or AUTO
  double colour[3];
} Background;

typedef struct {
  int depth_bits; // or AUTO
  Background background;
} OutputSettings;
