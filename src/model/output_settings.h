// How frames are delivered. src/scene/output_parameters.c gives each field's key and meaning.
#pragma once

typedef enum { BACKGROUND_TRANSPARENT, BACKGROUND_COLOUR } BackgroundKind;

typedef struct {
  int kind; // BackgroundKind or AUTO
  double colour[3];
} Background;

typedef enum { CODEC_H264, CODEC_H265 } Codec;
typedef enum { COLOURS_REC709, COLOURS_ACESCG } ColourSpace;

// In the order of Pass, after the beauty.
#define PASS_NAMES "emission|scatter|surface|depth|temperature|motion|distortion|layers"

typedef struct {
  int depth_bits; // or AUTO
  Background background;
  int codec;                                 // Codec or AUTO
  int colour_space;                          // ColourSpace
  int passes;                                // a bit for each of PASS_NAMES
  int loop_frames;                           // 0 for no loop
  int flipbook_columns, flipbook_padding_px; // 0 columns for no flipbook, or AUTO
  double voxel_m;
} OutputSettings;
