#include "compare/measures/embers.h"

#include "sim/method.h"

enum { MIDDLE = HEIGHT_BINS / 2, TURN_BINS_PER_DEGREE = TURN_BINS / 180 };

// Embers that lie or hop on the ground are no longer on a path.
static const double LANDED_M = 0.01;

bool layer_has_embers(const Layer *layer) {
  return layer->visible &&
         (layer->shade.model == MODEL_EMBER || strncmp(layer->method->name, "ember-", 6) == 0);
}

static void add_height(Embers *embers, double height_m) {
  while (fabs(height_m) >= (MIDDLE - 1) * embers->bin_m) {
    double merged[HEIGHT_BINS] = {0};
    for (int bin = 0; bin < HEIGHT_BINS; bin++) merged[(MIDDLE + bin) / 2] += embers->heights[bin];
    memcpy(embers->heights, merged, sizeof merged);
    embers->bin_m *= 2;
  }
  embers->heights[(int)(MIDDLE + height_m / embers->bin_m)]++;
  embers->ember_count++;
}

static void add_turn(Embers *embers, const double before[3], const double after[3]) {
  double along = 0, across = 0;
  for (int axis = 0; axis < 3; axis++) {
    const int next = (axis + 1) % 3;
    const double part = before[axis] * after[next] - before[next] * after[axis];
    along += before[axis] * after[axis];
    across += part * part;
  }
  if (along == 0 && across == 0) return; // at rest
  const double degrees = atan2(sqrt(across), along) * 180 / M_PI;
  const int bin = (int)fmin(degrees * TURN_BINS_PER_DEGREE, TURN_BINS - 1);
  embers->turns[bin]++;
  embers->turn_degrees[bin] += degrees;
  embers->turn_count++;
}

// Ids can repeat, so an ember must also be as much older as it should be. Ages keep few bits.
static void follow(Embers *embers, Sighting now, double interval_s) {
  const uint32_t key = random_key((uint32_t)now.layer, (uint32_t)(int64_t)now.id);
  Sighting *last = &embers->followed[key % FOLLOWED_EMBERS];
  const bool taken = last->frame && last->frame >= now.frame - 1;
  if (taken) {
    if (last->frame == now.frame || last->layer != now.layer || last->id != now.id ||
        fabs(now.age_s - last->age_s - interval_s) > interval_s / 4 + fabs(now.age_s / 200.0))
      return;
    for (int axis = 0; axis < 3 && !now.has_heading; axis++)
      now.heading[axis] = now.position_m[axis] - last->position_m[axis];
    if (last->has_heading) add_turn(embers, last->heading, now.heading);
    now.has_heading = true;
  }
  *last = now;
}

void embers_add(Embers *embers, const Scene *scene, const Particles *layers, double interval_s) {
  if (!embers->frame_count++) embers->bin_m = 1.0 / (1 << 20);
  for (int layer = 0; layer < scene->layer_count; layer++) {
    if (!layer_has_embers(&scene->layers[layer])) continue;
    const Particles *particles = &layers[layer];
    const float *ids = particles->values[CHANNEL_ID], *ages = particles->values[CHANNEL_AGE];
    const bool simulated = layer_is_simulated(&scene->layers[layer]);
    for (int index = 0; index < particles->count; index++) {
      Sighting now = {layer, embers->frame_count, .age_s = ages && simulated ? ages[index] : NAN,
                      .has_heading = (particles->present & VELOCITY_CHANNELS) == VELOCITY_CHANNELS};
      for (int axis = 0; axis < 3 && now.has_heading; axis++)
        now.heading[axis] = particles->values[CHANNEL_VX + axis][index];
      for (int axis = 0; axis < 3; axis++)
        now.position_m[axis] =
            particles->origin_m[axis] + particles->values[CHANNEL_X + axis][index];
      if (!isfinite(now.position_m[0] + now.position_m[1] + now.position_m[2]) || now.age_s < 0 ||
          (simulated && fabs(now.position_m[2]) < LANDED_M))
        continue;
      add_height(embers, now.position_m[2]);
      if (!ids) continue;
      now.id = ids[index];
      follow(embers, now, interval_s);
    }
  }
}

double embers_height_m(const Embers *embers, double share) {
  double wanted = share * embers->ember_count;
  for (int bin = 0; bin < HEIGHT_BINS; wanted -= embers->heights[bin++])
    if (embers->heights[bin] > 0 && wanted <= embers->heights[bin])
      return (bin - MIDDLE + wanted / embers->heights[bin]) * embers->bin_m;
  return NAN;
}

// A bin that is partly within the range counts in part.
static double sum_between(const double *bins, int count, double low, double high) {
  double sum = 0;
  for (int bin = (int)fmin(fmax(low, 0), count); bin < count && bin < high; bin++)
    sum += bins[bin] * (fmin(bin + 1, high) - fmax(bin, low));
  return sum;
}

double embers_between(const Embers *embers, double low_m, double high_m) {
  return sum_between(embers->heights, HEIGHT_BINS, MIDDLE + low_m / embers->bin_m,
                     MIDDLE + high_m / embers->bin_m) /
         embers->ember_count;
}

Bunching embers_bunching(const Embers *embers) {
  if (!embers->ember_count) return (Bunching){NAN, NAN};
  const double low_m = embers_height_m(embers, 0.01),
               band_m = (embers_height_m(embers, 0.99) - low_m) / 10;
  Bunching most = {0};
  for (int step = 0; step <= 180; step++) {
    const double from_m = low_m + band_m * step / 20,
                 factor = embers_between(embers, from_m, from_m + band_m) / 0.098;
    if (factor > most.factor) most = (Bunching){factor, from_m + band_m / 2};
  }
  return most;
}

double embers_turns_between(const Embers *embers, double low_degrees, double high_degrees) {
  return sum_between(embers->turns, TURN_BINS, low_degrees * TURN_BINS_PER_DEGREE,
                     high_degrees * TURN_BINS_PER_DEGREE) /
         embers->turn_count;
}

double embers_mean_turn_degrees(const Embers *embers) {
  return sum_between(embers->turn_degrees, TURN_BINS, 0, TURN_BINS) / embers->turn_count;
}

double embers_cornering(const Embers *embers) {
  double wanted = embers->turn_count / 20, degrees = 0;
  for (int bin = TURN_BINS - 1; bin >= 0 && wanted > 0; wanted -= embers->turns[bin--])
    if (embers->turns[bin])
      degrees += embers->turn_degrees[bin] * fmin(wanted / embers->turns[bin], 1);
  return degrees / sum_between(embers->turn_degrees, TURN_BINS, 0, TURN_BINS);
}
