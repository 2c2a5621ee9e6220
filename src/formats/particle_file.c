#include "formats/particle_file.h"

#include "base/text.h"
#include "formats/csv.h"
#include "formats/ply.h"
#include "formats/prt.h"

#include <stdlib.h>

// Each of our axes is one of the file's, times a factor.
typedef struct {
  int from[3];
  double factor[3];
} Conversion;

static Conversion conversion_for(const Columns *columns, const ImportSettings *settings) {
  const double unit_m = !isnan(settings->scale) ? settings->scale
                        : columns->unit_m       ? columns->unit_m
                                                : 1;
  const Axes axes = settings->up == AUTO   ? columns->axes
                    : settings->up == UP_Y ? AXES_Y_UP
                                           : AXES_Z_UP;
  const bool swapped = axes == AXES_Y_UP || axes == AXES_LEFT_Y_UP;
  const bool mirrored = axes == AXES_Y_UP || axes == AXES_LEFT_Z_UP;
  return (Conversion){{0, swapped ? 2 : 1, swapped ? 1 : 2},
                      {unit_m, mirrored ? -unit_m : unit_m, unit_m}};
}

// The matrix's rows move with the axes. Rotating its columns, which leaves the sphere as it is,
// makes it lower-triangular again.
static void convert_shape(const Conversion *conversion, double *shape) {
  const double old[3][3] = {{shape[0]}, {shape[1], shape[2]}, {shape[3], shape[4], shape[5]}};
  double rows[3][3];
  for (int entry = 0; entry < 9; entry++)
    rows[entry / 3][entry % 3] =
        conversion->factor[entry / 3] * old[conversion->from[entry / 3]][entry % 3];
  const double turn = rows[1][2] ? atan2(rows[1][2], rows[1][1]) : 0, c = cos(turn), s = sin(turn);
  memcpy(shape,
         (double[]){rows[0][0], rows[1][0], c * rows[1][1] + s * rows[1][2], rows[2][0],
                    c * rows[2][1] + s * rows[2][2], c * rows[2][2] - s * rows[2][1]},
         sizeof(double[6]));
}

static void convert(const Conversion *conversion, double radius_factor, Columns *columns,
                    size_t item) {
  float *const *values = columns->particles.values;
  double position[3], velocity[3], shape[6];
  for (int axis = 0; axis < 3; axis++) {
    const float *speeds = values[CHANNEL_VX + conversion->from[axis]];
    position[axis] = conversion->factor[axis] * columns->positions_m[item][conversion->from[axis]];
    velocity[axis] = speeds ? conversion->factor[axis] * speeds[item] : 0;
  }
  memcpy(columns->positions_m[item], position, sizeof position);
  for (int axis = 0; axis < 3; axis++)
    if (values[CHANNEL_VX + axis]) values[CHANNEL_VX + axis][item] = (float)velocity[axis];
  if (values[CHANNEL_RADIUS])
    values[CHANNEL_RADIUS][item] = (float)(values[CHANNEL_RADIUS][item] * radius_factor);
  if (!values[CHANNEL_SHAPE_XX]) return;
  for (int entry = 0; entry < 6; entry++) shape[entry] = values[CHANNEL_SHAPE_XX + entry][item];
  convert_shape(conversion, shape);
  for (int entry = 0; entry < 6; entry++)
    values[CHANNEL_SHAPE_XX + entry][item] = (float)shape[entry];
}

// Moves one layer's particles to the front, and returns how many there are.
static int gather_layer(Columns *columns, int layer) {
  int kept = 0;
  float *const *values = columns->particles.values;
  for (int item = 0; item < columns->particles.count; item++) {
    if (columns->layers[item] != (float)layer) continue;
    memmove(columns->positions_m[kept], columns->positions_m[item], sizeof(double[3]));
    for (int channel = CHANNEL_Z + 1; channel < CHANNEL_COUNT; channel++)
      if (values[channel]) values[channel][kept] = values[channel][item];
    kept++;
  }
  return kept;
}

// The origin is the point of the bounding box nearest the world's, so a cloud there is untouched.
// So is an export that is near it, which then renders exactly as it did.
static bool store_positions(const Columns *columns, bool exported, Particles *particles) {
  for (int axis = 0; axis < 3 && particles->count; axis++) {
    double low = INFINITY, high = -INFINITY;
    for (int item = 0; item < particles->count; item++) {
      const double at = columns->positions_m[item][axis];
      low = at < low ? at : low;
      high = at > high ? at : high;
    }
    if (low < -1e12 || high > 1e12) return false;
    particles->origin_m[axis] = fmin(fmax(0, low), high);
    if (exported && fabs(particles->origin_m[axis]) < 100) particles->origin_m[axis] = 0;
    for (int item = 0; item < particles->count; item++)
      particles->values[axis][item] =
          (float)(columns->positions_m[item][axis] - particles->origin_m[axis]);
  }
  return true;
}

// Keeps the first `count` particles, and of an exported layer only the channels that it had.
static bool narrow(Columns *columns, int count, LayerNote note, Particles *particles,
                   Error *error) {
  Particles *all = &columns->particles;
  uint32_t present = note.present ? all->present & note.present : all->present;
  if (~present & SHAPE_CHANNELS) present &= ~SHAPE_CHANNELS;
  if (count == all->count && present == all->present) {
    *particles = *all;
    all->values[CHANNEL_X] = NULL;
    return true;
  }
  *particles = particles_describe(count, present);
  memcpy(particles->uniform, all->uniform, sizeof all->uniform);
  if (!particles_allocate(particles, error)) return false;
  for (int channel = CHANNEL_Z + 1; count && channel < CHANNEL_COUNT; channel++)
    if (particles->values[channel])
      memcpy(particles->values[channel], all->values[channel], (size_t)count * sizeof(float));
    else if (all->values[channel])
      particles->uniform[channel] = all->values[channel][0];
  return true;
}

static bool finish(const char *path, Columns *columns, const ImportSettings *settings,
                   Particles *particles, Error *error) {
  Particles *all = &columns->particles;
  if (settings->layer > 0 && !columns->has_layers)
    return REJECT(error, "%s: the points have no 'layer' to choose by", path);
  const bool choosing = columns->has_layers && settings->layer != AUTO;
  const int count = choosing ? gather_layer(columns, settings->layer) : all->count;
  const LayerNote note = choosing              ? columns->layer_notes[settings->layer]
                         : columns->has_layers ? (LayerNote){0}
                                               : columns->layer_notes[0];
  const Conversion conversion = conversion_for(columns, settings);
  const double unit_m = conversion.factor[0];
  const double radius_factor =
      columns->in_diameters || settings->size == SIZE_DIAMETER ? unit_m / 2 : unit_m;
  if (unit_m != 1 || radius_factor != 1 || conversion.from[1] != 1 || conversion.factor[1] != 1)
    for (int item = 0; item < count; item++)
      convert(&conversion, radius_factor, columns, (size_t)item);
  all->uniform[CHANNEL_RADIUS] = isnan(settings->radius_m) ? 0 : (float)settings->radius_m;
  all->uniform[CHANNEL_TEMPERATURE] = (float)settings->temperature_k;
  if (!narrow(columns, count, note, particles, error)) return false;
  particles->detail_m = (float)(note.detail_m * unit_m);
  return store_positions(columns, note.present, particles) ||
         REJECT(error, "%s: once scaled, the points lie beyond the limit of 1e12 m", path);
}

bool particle_file_parse(const char *path, const Mapping *file, const ImportSettings *settings,
                         Particles *particles, Error *error) {
  *particles = (Particles){0};
  Columns columns = {.size_known = settings->size != AUTO};
  const int kind = particle_file_kind(path);
  const bool ok = (kind == 1  ? prt_parse
                   : kind > 1 ? csv_parse
                              : ply_parse)(path, file, &columns, error) &&
                  finish(path, &columns, settings, particles, error);
  columns_release(&columns);
  if (ok) return true;
  free(particles->values[CHANNEL_X]);
  *particles = (Particles){0};
  return false;
}

bool particle_file_read(const char *path, const ImportSettings *settings, Particles *particles,
                        Error *error) {
  *particles = (Particles){0};
  Mapping file;
  const bool ok =
      file_map(path, &file, error) && particle_file_parse(path, &file, settings, particles, error);
  file_unmap(&file);
  return ok;
}
