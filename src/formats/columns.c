#include "formats/columns.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { ALIASES = 4 };

// `names` are in order of preference. `others` are what Krakatoa, Houdini, ParaView and people
// write in tables, less case and punctuation.
static const struct {
  const char *names[ALIASES], *others;
} COLUMNS[COLUMN_COUNT] = {
    [CHANNEL_X] = {{"x"}, "position0|positionx|posx|px|p0|points0"},
    [CHANNEL_Y] = {{"y"}, "position1|positiony|posy|py|p1|points1"},
    [CHANNEL_Z] = {{"z"}, "position2|positionz|posz|pz|p2|points2"},
    [CHANNEL_RADIUS] = {{"radius", "pscale", "diameter", "size"}, NULL},
    [CHANNEL_SHAPE_XX] = {{"shape_xx"}, "shapexx"},
    [CHANNEL_SHAPE_YX] = {{"shape_yx"}, "shapeyx"},
    [CHANNEL_SHAPE_YY] = {{"shape_yy"}, "shapeyy"},
    [CHANNEL_SHAPE_ZX] = {{"shape_zx"}, "shapezx"},
    [CHANNEL_SHAPE_ZY] = {{"shape_zy"}, "shapezy"},
    [CHANNEL_SHAPE_ZZ] = {{"shape_zz"}, "shapezz"},
    [CHANNEL_DENSITY] = {{"density"}, NULL},
    [CHANNEL_TEMPERATURE] = {{"temperature"}, "temp"},
    [CHANNEL_VX] = {{"vx"}, "velocity0|velocityx|velx|v0"},
    [CHANNEL_VY] = {{"vy"}, "velocity1|velocityy|vely|v1"},
    [CHANNEL_VZ] = {{"vz"}, "velocity2|velocityz|velz|v2"},
    [CHANNEL_RED] = {{"red", "diffuse_red", "r"}, "color0|colorr|colour0|colourr|cd0|cdr|cdx"},
    [CHANNEL_GREEN] = {{"green", "diffuse_green", "g"},
                       "color1|colorg|colour1|colourg|cd1|cdg|cdy"},
    [CHANNEL_BLUE] = {{"blue", "diffuse_blue", "b"}, "color2|colorb|colour2|colourb|cd2|cdb|cdz"},
    [CHANNEL_ALPHA] = {{"alpha"}, NULL},
    [CHANNEL_AGE] = {{"age"}, NULL},
    [CHANNEL_SPENT] = {{"spent"}, "normalizedage"},
    [CHANNEL_ID] = {{"id"}, NULL},
    [COLUMN_LAYER] = {{"layer"}, NULL}};

const char *column_name(int meaning) { return COLUMNS[meaning].names[0]; }

const char *column_usual_name(const char *name) {
  char plain[NAME_CAPACITY] = "";
  for (size_t length = 0; *name && length < sizeof plain - 1; name++)
    if (isalnum((unsigned char)*name)) plain[length++] = (char)tolower((unsigned char)*name);
  for (int meaning = 0; meaning < COLUMN_COUNT; meaning++) {
    const char *const *names = COLUMNS[meaning].names;
    if (COLUMNS[meaning].others && text_choice(COLUMNS[meaning].others, plain) >= 0) return *names;
    for (int alias = 0; alias < ALIASES && names[alias]; alias++)
      if (strcmp(names[alias], plain) == 0) return names[alias];
  }
  return "";
}

bool columns_match(Columns *columns, const char *const *names, int count, int *meanings,
                   const char *place, const char *noun, Error *error) {
  uint32_t present = 0;
  for (int index = 0; index < count; index++) meanings[index] = COLUMN_UNUSED;
  for (int meaning = 0; meaning < COLUMN_COUNT; meaning++)
    for (int alias = 0; alias < ALIASES && !(present & CHANNEL_BIT(meaning)); alias++) {
      const char *name = COLUMNS[meaning].names[alias];
      if (!name || (strcmp(name, "size") == 0 && !columns->size_known)) continue;
      for (int index = 0; index < count; index++) {
        if (strcmp(names[index], name) != 0) continue;
        if (present & CHANNEL_BIT(meaning))
          return REJECT(error, "%s: the %s '%s' is repeated", place, noun, name);
        meanings[index] = meaning;
        present |= CHANNEL_BIT(meaning);
        columns->in_diameters |= strcmp(name, "diameter") == 0;
      }
    }
  columns->has_layers = present & CHANNEL_BIT(COLUMN_LAYER);
  if (present & VELOCITY_CHANNELS) present |= VELOCITY_CHANNELS; // so that its axes can be swapped
  columns->particles.present = present & ~CHANNEL_BIT(COLUMN_LAYER);
  const uint32_t missing =
      (POSITION_CHANNELS | (present & SHAPE_CHANNELS ? SHAPE_CHANNELS : 0)) & ~present;
  return !missing || REJECT(error, "%s: the points have no %s '%s'", place, noun,
                            column_name(__builtin_ctz(missing)));
}

bool columns_allocate(Columns *columns, int particle_count, Error *error) {
  const size_t count = (size_t)particle_count;
  columns->particles = particles_describe(particle_count, columns->particles.present);
  columns->positions_m = memory_zeroed(count, sizeof *columns->positions_m, error);
  columns->layers = memory_zeroed(columns->has_layers ? count : 0, sizeof(float), error);
  return columns->positions_m && columns->layers && particles_allocate(&columns->particles, error);
}

void columns_release(Columns *columns) {
  free(columns->particles.values[CHANNEL_X]);
  free(columns->positions_m);
  free(columns->layers);
}
