#include "support/reference.h"

#include <math.h>
#include <stdlib.h>

// Along the ray, s^2 = miss + curve * (t - middle)^2.
typedef struct {
  double miss, curve, middle, enter, leave;
  int layer, index;
} Span;

static double value(const Particles *particles, int channel, int index) {
  return particles->values[channel] ? particles->values[channel][index]
                                    : particles->uniform[channel];
}

static double inner(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void to_unit_ball(const Particles *particles, int index, double v[3]) {
  const double radius = value(particles, CHANNEL_RADIUS, index);
  double m[6] = {radius, 0, radius, 0, 0, radius};
  for (int entry = 0; entry < 6 && particles->values[CHANNEL_SHAPE_XX]; entry++)
    m[entry] = value(particles, CHANNEL_SHAPE_XX + entry, index);
  v[0] = v[0] / m[0];
  v[1] = (v[1] - m[1] * v[0]) / m[2];
  v[2] = (v[2] - m[3] * v[0] - m[4] * v[1]) / m[5];
}

static int find_spans(const Scene *scene, const Particles *layers, const double ray[3],
                      Span *spans) {
  int count = 0;
  for (int layer = 0; layer < scene->layer_count; layer++)
    for (int index = 0; index < layers[layer].count; index++) {
      double centre[3], direction[3] = {ray[0], ray[1], ray[2]};
      for (int axis = 0; axis < 3; axis++)
        centre[axis] = layers[layer].origin_m[axis] + value(&layers[layer], axis, index) -
                       scene->camera.eye_m[axis];
      to_unit_ball(&layers[layer], index, centre);
      to_unit_ball(&layers[layer], index, direction);
      const double curve = inner(direction, direction), middle = inner(centre, direction) / curve;
      for (int axis = 0; axis < 3; axis++) centre[axis] -= middle * direction[axis];
      const double miss = inner(centre, centre);
      if (miss >= 1) continue;
      const double half = sqrt((1 - miss) / curve);
      spans[count++] = (Span){miss, curve, middle, middle - half, middle + half, layer, index};
    }
  return count;
}

static double ramp_at(const Ramp *ramp, double kelvin, int channel) {
  if (kelvin <= ramp->stops[0][0]) return ramp->stops[0][channel + 1];
  for (int stop = 1; stop < ramp->count; stop++) {
    const double *from = ramp->stops[stop - 1], *to = ramp->stops[stop];
    if (kelvin < to[0])
      return from[channel + 1] +
             (to[channel + 1] - from[channel + 1]) * (kelvin - from[0]) / (to[0] - from[0]);
  }
  return ramp->stops[ramp->count - 1][channel + 1];
}

// Returns sigma at t, and sigma times the colour in `source`.
static double sample(const Scene *scene, const Particles *layers, const Span *spans, int count,
                     double t, double source[3]) {
  double sigma = 0;
  source[0] = source[1] = source[2] = 0;
  for (int at = 0, layer = 0; layer < scene->layer_count; layer++) {
    const Shade *shade = &scene->layers[layer].shade;
    const Particles *particles = &layers[layer];
    double density = 0, kelvin = 0, colour[3] = {0};
    for (; at < count && spans[at].layer == layer; at++) {
      const Span *span = &spans[at];
      const double s2 = span->miss + span->curve * (t - span->middle) * (t - span->middle);
      if (s2 >= 1) continue;
      double weight =
          shade->falloff == FALLOFF_BIWEIGHT ? (1 - s2) * (1 - s2) : 1 - 3 * s2 + 2 * s2 * sqrt(s2);
      weight *= value(particles, CHANNEL_DENSITY, span->index) *
                (shade->model == MODEL_COLOUR ? value(particles, CHANNEL_ALPHA, span->index) : 1);
      density += weight;
      kelvin += weight * value(particles, CHANNEL_TEMPERATURE, span->index);
      for (int channel = 0; channel < 3; channel++)
        colour[channel] += weight * value(particles, CHANNEL_RED + channel, span->index);
    }
    if (density <= 0) continue;
    sigma += shade->extinction_per_m * density;
    for (int channel = 0; channel < 3; channel++)
      source[channel] += shade->extinction_per_m *
                         (shade->model == MODEL_COLOUR
                              ? colour[channel]
                              : density * ramp_at(&shade->ramp, kelvin / density, channel));
  }
  return sigma;
}

// A 160th of the shortest chord here, and never across the start of another.
static double next_step(const Span *spans, int count, double t) {
  double step = INFINITY;
  for (const Span *span = spans; span < spans + count; span++)
    if (span->leave > t)
      step =
          fmin(step, fmax(span->enter - t, 0) +
                         (span->enter > t + 1e-9 ? 0 : (span->leave - span->enter) / 160 + 1e-9));
  return step;
}

static void integrate(const Scene *scene, const Particles *layers, const Span *spans, int count,
                      float pixel[4]) {
  double clear = 1, light[3] = {0}, t = 0, step;
  while (clear > 1e-7 && isfinite(step = next_step(spans, count, t))) {
    double source[3], sigma;
    while ((sigma = sample(scene, layers, spans, count, t + step / 2, source)) * step *
               sqrt(clear) >
           0.03)
      step /= 2;
    const double absorbed = -expm1(-sigma * step);
    for (int channel = 0; channel < 3 && sigma > 0; channel++)
      light[channel] += clear * absorbed * source[channel] / sigma;
    clear *= 1 - absorbed;
    t += step;
  }
  for (int channel = 0; channel < 3; channel++) pixel[channel] = (float)light[channel];
  pixel[3] = (float)(1 - clear);
}

static void make_unit(double v[3]) {
  const double size = sqrt(inner(v, v));
  for (int axis = 0; axis < 3; axis++) v[axis] /= size;
}

float *reference_picture(const Scene *scene, const Particles *layers, int stride) {
  const int width = scene->size_px[0], height = scene->size_px[1];
  size_t total = 1;
  for (int layer = 0; layer < scene->layer_count; layer++) total += (size_t)layers[layer].count;
  float *picture = calloc((size_t)width * (size_t)height, sizeof(float[4]));
  Span *spans = calloc(total, sizeof *spans);
  if (!picture || !spans) abort();

  double forward[3], up[3] = {0, 0, 1};
  for (int axis = 0; axis < 3; axis++)
    forward[axis] = scene->camera.look_at_m[axis] - scene->camera.eye_m[axis];
  make_unit(forward);
  for (int axis = 0; axis < 3; axis++) up[axis] -= forward[2] * forward[axis];
  make_unit(up);
  double right[3] = {forward[1], -forward[0], 0};
  make_unit(right);
  const double per_px = 2 * tan(scene->camera.fov_degrees * M_PI / 360) / height;
  for (int pixel = 0; pixel < width * height; pixel += stride) {
    const int row = pixel / width, column = pixel % width;
    double ray[3];
    for (int axis = 0; axis < 3; axis++)
      ray[axis] = forward[axis] + per_px * ((column + 0.5 - width / 2.0) * right[axis] +
                                            (height / 2.0 - row - 0.5) * up[axis]);
    make_unit(ray);
    integrate(scene, layers, spans, find_spans(scene, layers, ray, spans),
              picture + 4 * (size_t)pixel);
  }
  free(spans);
  return picture;
}
