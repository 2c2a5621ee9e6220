#include "pipeline/fitting.h"

#include "pipeline/imports.h"
#include "sim/method.h"
#include "sim/methods/import.h"

#include <stdlib.h>
#include <unistd.h>

enum { SAMPLED_FRAMES = 8, PROBES = 63, NEIGHBOURS = 4 };

typedef struct {
  double range_m[3][2];
} Box;

// What the sampled frames of one layer hold.
typedef struct {
  Box box;
  double temperature_k[2];
  Particles fullest;
  bool all_sized; // whether every one gives radii
} Survey;

static const Box EMPTY_BOX = {
    {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}, {INFINITY, -INFINITY}}};

static void widen(double range[2], const double other[2], double margin) {
  range[0] = fmin(range[0], other[0] - margin);
  range[1] = fmax(range[1], other[1] + margin);
}

static double box_size(const Box *box, int axis) {
  return fmax(box->range_m[axis][1] - box->range_m[axis][0], 0);
}

static double box_longest(const Box *box) {
  return fmax(fmax(box_size(box, 0), box_size(box, 1)), box_size(box, 2));
}

static bool survey_layer(const Layer *layer, Survey *survey, Error *error) {
  const char *file = ((const ImportSettings *)layer->settings)->file;
  FrameRange files = {1, 1, 1};
  if (import_is_sequence(layer) && !sequence_find(file, &files, error)) return false;
  const int span = files.last - files.first,
            samples = span < SAMPLED_FRAMES ? span + 1 : SAMPLED_FRAMES;
  for (int sample = 0; sample < samples; sample++) {
    Particles particles;
    // A bad frame of a sequence matters only if it is rendered, and is reported then.
    Error ignored = {0};
    if (!import_read(layer, files.first + (sample ? span * sample / (samples - 1) : 0), &particles,
                     span ? &ignored : error))
      continue;
    double range[2];
    for (int axis = 0; axis < 3; axis++) {
      particles_range(&particles, (Channel)axis, range);
      widen(survey->box.range_m[axis], range, 0);
    }
    particles_range(&particles, CHANNEL_TEMPERATURE, range);
    widen(survey->temperature_k, range, 0);
    survey->all_sized &= !particles_lack_sizes(&particles);
    const bool fuller = particles.count >= survey->fullest.count;
    free((fuller ? survey->fullest : particles).values[CHANNEL_X]);
    if (fuller) survey->fullest = particles;
  }
  return !interrupted(error) && !error->status;
}

static int compare_floats(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The median, over a few probes, of the distance to the fourth nearest other point.
static double typical_spacing_m(const Particles *particles) {
  float spacings[PROBES];
  for (int probe = 0; probe < PROBES; probe++) {
    const int64_t centre = (int64_t)particles->count * probe / PROBES;
    float nearest[NEIGHBOURS] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int index = 0; index < particles->count; index++) {
      float squared = 0;
      for (int axis = 0; axis < 3; axis++) {
        const float offset = particles->values[axis][index] - particles->values[axis][centre];
        squared += offset * offset;
      }
      if (squared == 0 || squared >= nearest[NEIGHBOURS - 1]) continue;
      nearest[NEIGHBOURS - 1] = squared;
      qsort(nearest, NEIGHBOURS, sizeof *nearest, compare_floats);
    }
    spacings[probe] = nearest[NEIGHBOURS - 1];
  }
  qsort(spacings, PROBES, sizeof *spacings, compare_floats);
  return sqrtf(spacings[PROBES / 2]);
}

static double radius_at(const Particles *particles, int index) {
  if (!particles->values[CHANNEL_SHAPE_XX]) return particle_value(particles, CHANNEL_RADIUS, index);
  double squared = 0;
  for (int channel = CHANNEL_SHAPE_XX; channel <= CHANNEL_SHAPE_ZZ; channel++)
    squared += pow(particles->values[channel][index], 2);
  return sqrt(squared / 3);
}

// The extinction at which a typical ray through the cloud has an optical depth of 2.
static double fitted_extinction(const Survey *survey) {
  double mass = 0, area = 0;
  for (int index = 0; index < survey->fullest.count; index++) {
    const double radius = radius_at(&survey->fullest, index);
    mass += particle_value(&survey->fullest, CHANNEL_DENSITY, index) * 4 * M_PI / 15 * radius *
            radius * radius;
    area += radius * radius;
  }
  const double x = box_size(&survey->box, 0), y = box_size(&survey->box, 1),
               z = box_size(&survey->box, 2);
  return mass > 0 ? fmin(2 * fmin(area, 0.4 * fmax(fmax(x * y, x * z), y * z)) / mass, 1e12) : 4;
}

// The usual values suit a campfire. Each gives way if it would leave these particles dark: the
// sheet must lie within them, and a ray through their hottest must gather some light.
static void fit_flame(const Survey *survey, Shade *shade) {
  const Particles *particles = &survey->fullest;
  double density = 0, radius_m = 0;
  for (int index = 0; index < particles->count; index++) {
    density += (double)particle_value(particles, CHANNEL_DENSITY, index) / particles->count;
    radius_m += radius_at(particles, index) / particles->count;
  }
  if (isnan(shade->sheet_density)) shade->sheet_density = fmax(fmin(0.3, 0.45 * density), 1e-9);
  if (isnan(shade->reference_k))
    shade->reference_k = fmax(fmin(1800, survey->temperature_k[1]), 600);
  if (isnan(shade->brightness_per_m))
    shade->brightness_per_m =
        fmax(22, fmin(0.3 / fmax(radius_m, box_longest(&survey->box) / 10), 1e9));
}

// The usual ramp, stretched over the file's temperatures unless they are a fire's, in kelvin.
static void fit_ramp(const double range_k[2], Ramp *ramp, const Reporter *reporter) {
  *ramp = (Ramp){3, {{900, 0, 0, 0}, {1400, 1, 0.2, 0}, {2000, 4, 2.4, 0.6}}};
  if (range_k[0] > range_k[1] || (range_k[1] >= 1200 && range_k[1] <= 3000)) return;
  const double spread = range_k[1] - range_k[0];
  if (spread == 0) *ramp = (Ramp){1, {{0, 2, 0.9, 0.2}}};
  for (int stop = 0; stop < ramp->count; stop++)
    ramp->stops[stop][0] = range_k[0] + spread * (ramp->stops[stop][0] - 950) / 1000;
  report_note(reporter, "the ramp is fitted to temperatures from %.6g to %.6g", range_k[0],
              range_k[1]);
}

static void fit_layer(Layer *layer, Survey *survey, const Reporter *reporter) {
  ImportSettings *settings = layer->settings;
  Particles *fullest = &survey->fullest;
  const double(*range)[2] = survey->box.range_m, longest_m = box_longest(&survey->box);
  if (fullest->count)
    report_note(reporter, "%s: %s%d points, from (%.9g, %.9g, %.9g) to (%.9g, %.9g, %.9g)",
                settings->file, import_is_sequence(layer) ? "up to about " : "", fullest->count,
                range[0][0], range[1][0], range[2][0], range[0][1], range[1][1], range[2][1]);
  // Another file of the sequence may have none. This spares a search among millions.
  if (isnan(settings->radius_m) && survey->all_sized && fullest->count)
    settings->radius_m = fmax(radius_at(fullest, fullest->count / 2), 1e-6);
  if (isnan(settings->radius_m))
    settings->radius_m =
        longest_m == 0
            ? 0.1
            : fmin(fmax(1.5 * typical_spacing_m(fullest), longest_m / 400), longest_m / 6);
  fullest->uniform[CHANNEL_RADIUS] = (float)settings->radius_m;
  if (particles_lack_sizes(fullest))
    report_note(reporter, "the file has no radius: using %.3g m (layers.%s.radius)",
                settings->radius_m, layer->name);

  double largest_m = 0, brightest = 0;
  for (int index = 0; index < fullest->count; index++) {
    largest_m = fmax(largest_m, radius_at(fullest, index));
    for (int channel = CHANNEL_RED; fullest->values[CHANNEL_RED] && channel <= CHANNEL_BLUE;
         channel++)
      brightest = fmax(brightest, particle_value(fullest, channel, index) *
                                      particle_value(fullest, CHANNEL_ALPHA, index));
  }
  for (int axis = 0; axis < 3; axis++)
    widen(survey->box.range_m[axis], survey->box.range_m[axis], largest_m);

  Shade *shade = &layer->shade;
  const bool has_temperature = fullest->present & CHANNEL_BIT(CHANNEL_TEMPERATURE);
  if (shade->model == AUTO)
    shade->model = brightest > 0.02 && !has_temperature ? MODEL_COLOUR : MODEL_RAMP;
  if (fullest->count && !has_temperature && shade->model == MODEL_COLOUR)
    report_note(reporter, "the file has no temperature: using its colours");
  else if (fullest->count && !has_temperature)
    report_note(reporter, "the file has no temperature: using %g K (layers.%s.temperature)",
                settings->temperature_k, layer->name);
  if (isnan(shade->extinction_per_m)) shade->extinction_per_m = fitted_extinction(survey);
  if (shade->model == MODEL_FLAME && layer->draw == DRAW_VOLUME && fullest->count)
    fit_flame(survey, shade);
  shade_settle(shade);
  if (shade->ramp.count == AUTO) fit_ramp(survey->temperature_k, &shade->ramp, reporter);
}

// From the front and a little above, or facing the cloud if it is flat.
static void fit_camera(Scene *scene, Box box, const Reporter *reporter) {
  CameraSettings *camera = &scene->camera;
  if (box_longest(&box) == 0) box = (Box){{{-0.5, 0.5}, {-0.5, 0.5}, {0, 1.2}}};
  const double x = box_size(&box, 0), y = box_size(&box, 1), z = box_size(&box, 2);
  const double tilt = z < 0.4 * fmin(x, y) ? 1.1 : 0.2, turn = x < 0.4 * y ? 1.3 : 0.25;
  const double back[3] = {cos(tilt) * sin(turn), -cos(tilt) * cos(turn), sin(tilt)};
  const double right[3] = {cos(turn), sin(turn), 0};
  const double up[3] = {-sin(tilt) * sin(turn), sin(tilt) * cos(turn), cos(tilt)};
  if (isnan(camera->look_at_m[0]))
    for (int axis = 0; axis < 3; axis++)
      camera->look_at_m[axis] = (box.range_m[axis][0] + box.range_m[axis][1]) / 2;
  if (!isnan(camera->eye_m[0])) return;

  const double rise = 0.96 * tan(camera->fov_degrees * M_PI / 360),
               run = rise * scene->size_px[0] / scene->size_px[1];
  double distance_m = 0;
  for (int corner = 0; corner < 8; corner++) {
    double across = 0, above = 0, toward = 0;
    for (int axis = 0; axis < 3; axis++) {
      const double offset = box.range_m[axis][corner >> axis & 1] - camera->look_at_m[axis];
      across += offset * right[axis], above += offset * up[axis], toward += offset * back[axis];
    }
    distance_m = fmax(distance_m, toward + fmax(fabs(across) / run, fabs(above) / rise));
  }
  for (int axis = 0; axis < 3; axis++)
    camera->eye_m[axis] = camera->look_at_m[axis] + distance_m * back[axis];
  report_note(reporter, "camera: {eye: [%.9g, %.9g, %.9g], look_at: [%.9g, %.9g, %.9g]}",
              camera->eye_m[0], camera->eye_m[1], camera->eye_m[2], camera->look_at_m[0],
              camera->look_at_m[1], camera->look_at_m[2]);
}

bool scene_fit(Scene *scene, const Reporter *reporter, Error *error) {
  Box all = EMPTY_BOX;
  for (Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++) {
    if (layer_is_simulated(layer)) continue;
    Survey survey = {.box = EMPTY_BOX, .temperature_k = {INFINITY, -INFINITY}, .all_sized = true};
    const bool ok = survey_layer(layer, &survey, error);
    if (ok) fit_layer(layer, &survey, reporter);
    free(survey.fullest.values[CHANNEL_X]);
    if (!ok) return false;
    for (int axis = 0; axis < 3; axis++) widen(all.range_m[axis], survey.box.range_m[axis], 0);
  }
  const double *eye = scene->camera.eye_m, *target = scene->camera.look_at_m;
  if (isnan(eye[0]) || isnan(target[0])) fit_camera(scene, all, reporter);
  return eye[0] != target[0] || eye[1] != target[1] || eye[2] != target[2] ||
         REJECT(error, "the camera looks at itself: camera.eye is the middle of the particles, so "
                       "give camera.look_at too");
}
