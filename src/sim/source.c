#include "sim/source.h"

#include "shapes/mesh_building.h"
#include "sim/weather.h"

static double or_usual(double value, double usual) { return isnan(value) ? usual : value; }

static double greatest_key(const Scene *scene, const double *field) {
  const Track *track = tracks_find(scene->tracks, field, sizeof *field);
  double greatest = *field;
  for (int key = 0; track && key < track->count; key++)
    greatest = fmax(greatest, track->keys[key].value[0]);
  return greatest;
}

// Our own, so that no machine's libm changes the fire.
static double raised(double x, float exponent) { return power((float)fmax(x, 1e-30), exponent); }

static void measure(Source *source) {
  const SourceSettings *settings = source->settings;
  const float radius_m = (float)source->radius_m;
  Vector half = vector(radius_m, radius_m, 0), middle = vector(0, 0, 0);
  source->area_m2 = M_PI * radius_m * radius_m;
  if (source->shape == SOURCE_SPHERE || source->shape == SOURCE_BURST) {
    half.z = radius_m;
    source->area_m2 *= 4;
  } else if (source->shape == SOURCE_LINE) {
    half.x = (float)settings->length_m / 2;
    source->area_m2 = 4 * half.x * half.y;
  } else if (source->shape == SOURCE_BOX) {
    half = vector(fmaxf((float)settings->size_m[0] / 2, 1e-3f),
                  fmaxf((float)settings->size_m[1] / 2, 1e-3f), (float)settings->size_m[2] / 2);
    middle.z = half.z;
    source->area_m2 = 4 * half.x * half.y + 8 * (half.x + half.y) * half.z;
  }
  vector_store(subtract(middle, half), source->low_m);
  vector_store(add(middle, half), source->high_m);
  if (!source->object) return;
  source->area_m2 = mesh_area_m2(&source->object->mesh);
  memcpy(source->low_m, source->object->mesh.boxes->low_m, sizeof source->low_m);
  memcpy(source->high_m, source->object->mesh.boxes->high_m, sizeof source->high_m);
}

static double usual_power_kw(const Source *source) {
  const double gas_kj_per_m3 = 35000, wood_kw_per_m2 = 200, radius_m = source->radius_m;
  if (source->shape == SOURCE_MESH) return wood_kw_per_m2 * source->area_m2;
  if (source->shape == SOURCE_JET)
    return gas_kj_per_m3 * source->area_m2 * fmax(source->speed_m_per_s, 1) / 2;
  if (source->shape == SOURCE_BURST)
    return gas_kj_per_m3 * source->area_m2 * radius_m / 3 / source->duration_s;
  // As fierce for its width as the reference fire.
  const double width_m =
      fminf(source->high_m[0] - source->low_m[0], source->high_m[1] - source->low_m[1]);
  return REFERENCE_KW * source->area_m2 / (M_PI / 4 * REFERENCE_DIAMETER_M * REFERENCE_DIAMETER_M) *
         sqrt(fmax(width_m, 0.05 * (source->shape == SOURCE_LINE)) / REFERENCE_DIAMETER_M);
}

// A fire drawn out over a wide source has lower flames than its power suggests, and so has one
// that is over in a moment.
static double fire_size(const Source *source) {
  const double share = source->power_kw / REFERENCE_KW;
  const double width_m =
      fmaxf(source->high_m[0] - source->low_m[0], source->high_m[1] - source->low_m[1]);
  const double whole_size = raised(share, 0.4f),
               wide_size = raised(share * REFERENCE_DIAMETER_M / width_m, 2 / 3.0f);
  const double brief_size = raised(share * fmin(source->duration_s, 1e6) / 0.5, 1 / 3.0f);
  // The second pair keeps the parcels to a few times the reference fire's.
  return fmax(fmin(fmax(fmin(whole_size, wide_size), 0.55 * whole_size), brief_size),
              fmax(sqrt(source->area_m2 / 4), 0.01));
}

Source source_describe(const Scene *scene, const SourceSettings *settings, double usual_share) {
  static const double radii_m[] = {0.275, 0.275, 0.15, 0.03, 0.03, 0.15, 0.275};
  Source source = {.scene = scene,
                   .settings = settings,
                   .object = *settings->object ? scene_object(scene, settings->object) : NULL};
  const SourceShape shape = source.shape =
      source.object ? SOURCE_MESH : (SourceShape)settings->shape;
  const bool burst = shape == SOURCE_BURST;
  source.radius_m = or_usual(greatest_key(scene, &settings->radius_m), radii_m[shape]);
  source.speed_m_per_s =
      or_usual(greatest_key(scene, &settings->speed_m_per_s), shape == SOURCE_JET ? 12
                                                              : burst             ? 6
                                                                                  : 0);
  source.scatter = or_usual(settings->scatter, burst ? 0.55 : 0.2);
  source.spread_m_per_s =
      settings->spread_m_per_s == 0 && !settings->lit ? 0.1 : settings->spread_m_per_s;
  source.start_s = or_usual(settings->start_s, burst || source.spread_m_per_s > 0 ? 0 : -INFINITY);
  source.duration_s =
      or_usual(settings->duration_s, burst ? 0.6 * sqrt(source.radius_m) : INFINITY);
  measure(&source);
  source.power_kw =
      or_usual(greatest_key(scene, &settings->power_kw), usual_share * usual_power_kw(&source));
  source.size = source.power_kw > 0 ? fire_size(&source) : 1;
  source.pace = sqrt(source.size);
  return source;
}

SourceSettings source_at(const Source *source, double time_s) {
  SourceSettings now = POSED(SourceSettings, source->scene->tracks, source->settings, time_s);
  now.radius_m = or_usual(now.radius_m, source->radius_m);
  now.speed_m_per_s = or_usual(now.speed_m_per_s, source->speed_m_per_s);
  now.scatter = or_usual(now.scatter, source->scatter);
  now.power_kw =
      or_usual(now.power_kw, source->power_kw * raised(now.radius_m / source->radius_m, 2.5f));
  return now;
}

Pose source_pose(const Source *source, double time_s) {
  if (source->object) return object_pose(source->scene, source->object, time_s);
  const SourceSettings now = source_at(source, time_s);
  const Pose aimed = aimed_pose(now.centre_m, now.direction);
  const Phase turn = phase_of((float)fmod(now.turn_degrees / 360, 1));
  Pose pose = aimed;
  vector_store(pose_turn(&aimed, vector(turn.cosine, turn.sine, 0)), pose.axes[0]);
  vector_store(pose_turn(&aimed, vector(-turn.sine, turn.cosine, 0)), pose.axes[1]);
  return pose;
}

static void include(AirClaim *claim, Vector at, double margin_m) {
  const double place_m[3] = {at.x, at.y, at.z};
  for (int axis = 0; axis < 3; axis++) {
    claim->low_m[axis] = fmin(claim->low_m[axis], place_m[axis] - margin_m);
    claim->high_m[axis] = fmax(claim->high_m[axis], place_m[axis] + margin_m);
  }
}

// Everywhere that the source goes, and that it throws its fuel.
static void include_path(AirClaim *claim, const Source *source, double throw_s) {
  const void *keyed = source->object ? (const void *)&source->object->placement : source->settings;
  const size_t bytes = source->object ? sizeof(Placement) : sizeof(SourceSettings);
  const double room_m = source->scene->air.room * source->size,
               reach_m = source->speed_m_per_s * throw_s;
  const bool flat = source->high_m[2] == source->low_m[2];
  double time_s;
  for (int index = 0; tracks_moment(source->scene->tracks, keyed, bytes, index, &time_s); index++) {
    const Pose pose = source_pose(source, time_s);
    const Vector middle = scale(add(vector_of(source->low_m), vector_of(source->high_m)), 0.5f);
    for (int corner = 0; corner < 8; corner++)
      include(claim,
              pose_place(&pose, vector((corner & 1 ? source->high_m : source->low_m)[0],
                                       (corner & 2 ? source->high_m : source->low_m)[1],
                                       (corner & 4 ? source->high_m : source->low_m)[2])),
              0.245 * room_m + (flat ? 0 : reach_m));
    include(claim, pose_place(&pose, middle), 0.5 * room_m);
    if (flat)
      include(claim, pose_place(&pose, vector(0, 0, (float)(2.2 * reach_m))),
              0.3 * room_m + 0.3 * reach_m);
  }
}

AirClaim source_claim(const Source *source, double height, double life_s, double throw_s) {
  const Scene *scene = source->scene;
  double least[3], greatest[3];
  const double wind_speed = weather_range(scene, least, greatest), size = source->size,
               pace = source->pace;
  AirClaim claim = {
      .low_m = {INFINITY, INFINITY, INFINITY},
      .high_m = {-INFINITY, -INFINITY, -INFINITY},
      .cell_m = 0.022 * size,
      .step_s = pace / 120 / ceil(fmax((wind_speed + 0.5 * source->speed_m_per_s) / (6 * pace), 1)),
      .warm_up_s = isinf(source->start_s) ? pace + life_s : fmax(-source->start_s, 0),
      .top_speed_m_per_s = fmax(3.7 * pace + wind_speed, 0.6 * source->speed_m_per_s),
      .throws = source->speed_m_per_s > 0,
      .kindles = source->spread_m_per_s > 0};
  include_path(&claim, source, throw_s);
  const double width_m =
      fminf(source->high_m[0] - source->low_m[0], source->high_m[1] - source->low_m[1]);
  claim.high_m[2] +=
      (height * (2.25 * size - fmin(width_m, 0.55 * size)) - 0.5 * size) * scene->air.room;
  for (int axis = 0; axis < 3; axis++) {
    claim.low_m[axis] += 0.7 * life_s * fmin(least[axis], 0);
    claim.high_m[axis] += 0.7 * life_s * fmax(greatest[axis], 0);
  }
  // A source on or above the ground has no use for air below it.
  if (source_pose(source, 0).centre_m[2] >= 0) claim.low_m[2] = fmax(claim.low_m[2], 0);
  return claim;
}
