// Every layer of a frame as the vertices of one binary PLY.
#include "formats/columns.h"
#include "formats/format.h"
#include "sim/method.h"

// A simulation keeps particles of no density for its own ends.
static bool is_exported(const Layer *layer, const Particles *particles, int item) {
  return !layer_is_simulated(layer) || particle_value(particles, CHANNEL_DENSITY, item) > 0;
}

// A round sphere is given a shape, and a stretched one the radius of as much volume.
static double column_value(const Particles *particles, int channel, int item) {
  const bool stretched = particles->values[CHANNEL_SHAPE_XX];
  if (channel <= CHANNEL_Z) return particles->origin_m[channel] + particles->values[channel][item];
  if (channel == CHANNEL_RADIUS && stretched && !particles->values[channel])
    return cbrt(fabs((double)particles->values[CHANNEL_SHAPE_XX][item] *
                     particles->values[CHANNEL_SHAPE_YY][item] *
                     particles->values[CHANNEL_SHAPE_ZZ][item]));
  if (CHANNEL_BIT(channel) & SHAPE_CHANNELS)
    return particle_shape(particles, channel - CHANNEL_SHAPE_XX, item);
  return particle_value(particles, channel, item);
}

typedef struct {
  uint32_t channels;
  bool far, layered; // far from the origin, positions need doubles
  long long count;
} Layout;

static Layout plan(const ParticleFrame *frame) {
  const Particles usual = particles_describe(0, 0);
  Layout layout = {.channels = CHANNEL_SPAN(CHANNEL_X, CHANNEL_RADIUS) |
                               CHANNEL_SPAN(CHANNEL_DENSITY, CHANNEL_TEMPERATURE),
                   .layered = frame->scene->layer_count > 1};
  for (int index = 0; index < frame->scene->layer_count; index++) {
    const Particles *particles = &frame->layers[index];
    layout.channels |= particles->present;
    for (int channel = 0; particles->count && channel < CHANNEL_COUNT; channel++)
      if (particles->uniform[channel] != usual.uniform[channel])
        layout.channels |= CHANNEL_BIT(channel);
    for (int axis = 0; axis < 3; axis++) layout.far |= fabs(particles->origin_m[axis]) > 100;
    for (int item = 0; item < particles->count; item++)
      layout.count += is_exported(&frame->scene->layers[index], particles, item);
  }
  return layout;
}

static void write_header(const Draft *draft, const ParticleFrame *frame, Layout layout) {
  FILE *stream = draft->stream;
  fprintf(stream, "ply\nformat binary_little_endian 1.0\ncomment " SOFTWARE_MARK
                  ": metres, kelvin, z up\n");
  if (draft->stamp) fprintf(stream, "comment %s\n", draft->stamp);
  for (int index = 0; index < frame->scene->layer_count; index++)
    fprintf(stream, "comment brazier_layer %d %u %.9g\n", index, frame->layers[index].present,
            frame->layers[index].detail_m);
  fprintf(stream, "element vertex %lld\n", layout.count);
  for (int channel = 0; channel < CHANNEL_COUNT; channel++)
    if (layout.channels & CHANNEL_BIT(channel))
      fprintf(stream, "property %s %s\n", layout.far && channel <= CHANNEL_Z ? "double" : "float",
              column_name(channel));
  fprintf(stream, "%send_header\n", layout.layered ? "property uchar layer\n" : "");
}

static bool write_ply(Draft *draft, const ParticleFrame *frame, Error *error) {
  const Layout layout = plan(frame);
  write_header(draft, frame, layout);
  for (int index = 0; index < frame->scene->layer_count; index++)
    for (int item = 0; item < frame->layers[index].count; item++) {
      if (item % 65536 == 0 && interrupted(error)) return false;
      if (!is_exported(&frame->scene->layers[index], &frame->layers[index], item)) continue;
      unsigned char row[sizeof(double) * CHANNEL_COUNT], *end = row;
      for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(layout.channels & CHANNEL_BIT(channel))) continue;
        const double value = column_value(&frame->layers[index], channel, item);
        end = layout.far && channel <= CHANNEL_Z
                  ? mempcpy(end, &value, sizeof value)
                  : mempcpy(end, &(float){(float)value}, sizeof(float));
      }
      if (layout.layered) *end++ = (unsigned char)index;
      fwrite_unlocked(row, 1, (size_t)(end - row), draft->stream);
    }
  return true;
}

const Format PLY_FORMAT = {
    .name = "PLY", .extensions = {".ply"}, .with_scene = true, .write_particles = write_ply};
