// A scene's solid objects and lights. src/scene/world_parameters.c gives each field's key.
#pragma once
#include "base/file.h"
#include "model/mesh.h"
#include "model/parameter.h"

enum { MAX_OBJECTS = 32, MAX_LIGHTS = 8 };

typedef enum {
  OBJECT_GROUND,
  OBJECT_BOX,
  OBJECT_SPHERE,
  OBJECT_CAPSULE,
  OBJECT_CYLINDER,
  OBJECT_MESH,
  OBJECT_LOGS,
  OBJECT_COALS,
  OBJECT_STONES,
  OBJECT_CHAIR
} ObjectShape;
typedef enum {
  MATERIAL_PLAIN,
  MATERIAL_SOIL,
  MATERIAL_STONE,
  MATERIAL_WOOD,
  MATERIAL_BARK,
  MATERIAL_COAL,
  MATERIAL_WAX
} Material;
typedef enum { UP_Y, UP_Z } UpAxis;
typedef enum { LIGHT_SUN, LIGHT_POINT, LIGHT_SKY } LightKind;

typedef struct {
  double centre_m[3], rotation_degrees[3];
} Placement;

typedef struct {
  int material; // Material
  double colour[3], glow_k, fade_m;
} Finish;

typedef struct {
  char name[NAME_CAPACITY];
  int shape; // ObjectShape
  Placement placement;
  double size_m[3], radius_m, length_m;
  int count;
  char file[PATH_CAPACITY];
  double scale;
  int up; // UpAxis
  Finish finish;
  int visible, holdout, collides;
  Mesh mesh; // owned; empty for the ground
} Object;

typedef struct {
  char name[NAME_CAPACITY];
  int kind; // LightKind
  double direction[3], position_m[3], colour[3];
  double strength, radius_m, angle_degrees;
  int visible;
} Light;
