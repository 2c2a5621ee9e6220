// Logs, coals and stones. They come from the simulation's own noise, so they are alike everywhere.
#include "noise.h"
#include "shapes/mesh_building.h"
#include "shapes/shapes.h"

// Hottest in the middle of the bed, and cold by its rim or well above it.
static float heat_at(Vector at, float bed_m) {
  return smoothstep(1.55f -
                    1.5f * length(vector(at.x, at.y, 0.75f * (at.z - 0.25f * bed_m))) / bed_m);
}

typedef struct {
  Vector foot, tip;
  float radius_m, bed_m;
  uint32_t key;
} Log;

enum { LOG_AROUND = 26, LOG_ROWS = 36, LOG_END_ROWS = 3 };

static Vertex log_at(const void *shape, float u, float v) {
  const Log *log = shape;
  const float row = nearest(v * LOG_ROWS), from_end = fminf(row, LOG_ROWS - row);
  const float along = clamp((row - LOG_END_ROWS) / (LOG_ROWS - 2 * LOG_END_ROWS), 0, 1);
  const Vector span = subtract(log->tip, log->foot), axis = normalise(span);
  const float slender = length(span) / log->radius_m;
  Vector first, second;
  perpendiculars(axis, &first, &second);
  const Phase around = phase_of(u);
  const Vector ring = vector(around.cosine, around.sine, along * slender);
  const Vector centre = add_scaled(log->foot, span, along);
  float out = (1.08f - 0.2f * along) *
              (1 + 0.2f * smooth_noise(log->key, multiply(ring, vector(0.9f, 0.9f, 0.22f))).value +
               0.12f * smooth_noise(log->key + 1, multiply(ring, vector(2.6f, 2.6f, 0.7f))).value);
  // Most are split, which leaves a flat side or two.
  for (uint32_t side = 0; side < 2; side++) {
    const float facing = phase_of(u + random_unit(log->key, side)).cosine;
    if (facing > 0) out = fminf(out, (0.62f + 0.5f * random_unit(log->key, 2 + side)) / facing);
  }
  out *= 1 - 0.16f * heat_at(centre, log->bed_m); // eaten by the fire
  static const float end_rings[] = {0, 0.85f, 0.96f, 1};
  out *= log->radius_m * end_rings[(int)fminf(from_end, LOG_END_ROWS)];
  const Vector bend = scale(smooth_noise(log->key + 2, vector(0.5f, 0.5f, along * 1.7f)).gradient,
                            0.3f * log->radius_m);
  const float ragged =
      from_end > LOG_END_ROWS
          ? 0
          : 0.35f * out * (lattice_noise(log->key + 3, scale(ring, 1.5f)) + 0.6f * around.sine) +
                (from_end < LOG_END_ROWS ? (2 * along - 1) * 0.06f * log->radius_m : 0);
  const Vector at = add_scaled(add_scaled(add_scaled(add(centre, bend), first, out * around.cosine),
                                          second, out * around.sine),
                               axis, ragged);
  Vertex vertex = {.grain_m = {out * around.cosine, out * around.sine,
                               along * length(span) + 9 * random_unit(log->key, 4)},
                   .tone = random_unit(log->key, 5),
                   .heat =
                       0.62f * heat_at(at, log->bed_m) *
                       (1 - 0.35f * dot(normalise(subtract(at, centre)),
                                        normalise(vector(at.x, at.y, at.z + 0.2f * log->bed_m)))),
                   .cut = from_end < LOG_END_ROWS ? 1.0f : 0};
  vector_store(at, vertex.position_m);
  return vertex;
}

// Two lie across the bed, and the rest lean in over them.
void add_logs(Mesh *mesh, float radius_m, int count, Error *error) {
  const int lying = count > 3 ? 2 : 0;
  for (int index = 0; index < count; index++) {
    const uint32_t key = random_key(11, (uint32_t)index);
    const bool lies = index < lying;
    const float turns = lies ? 0.06f + 0.37f * (float)index
                             : 0.13f + ((float)(index - lying) + 0.22f * random_signed(key, 6)) /
                                           (float)(count - lying);
    const Phase foot = phase_of(turns),
                tip = phase_of(turns + (lies ? 0.4f : 0.3f + 0.08f * random_signed(key, 7)));
    const float thick = (lies ? 0.16f : 0.125f + 0.04f * random_unit(key, 8)) *
                        square_root(7 / fmaxf((float)count, 7));
    const float reach = 1.05f + 0.15f * random_unit(key, 9), inner = lies ? 1 : 0.24f;
    const Log log = {
        scale(vector(reach * foot.cosine, reach * foot.sine, 0.8f * thick), radius_m),
        scale(vector(inner * tip.cosine, inner * tip.sine,
                     lies ? thick * (1 + (float)index) : 0.62f + 0.35f * random_unit(key, 10)),
              radius_m),
        thick * radius_m, radius_m, key};
    mesh_add_sheet(mesh, log_at, &log, LOG_AROUND, LOG_ROWS, error);
  }
}

// A ball, chipped by random planes.
typedef struct {
  Vector centre, size;
  float turns, bed_m, softness;
  uint32_t key;
} Lump;

static Vertex lump_at(const void *shape, float u, float v) {
  const Lump *lump = shape;
  const Phase around = phase_of(u), up = phase_of(v / 2), turn = phase_of(lump->turns);
  const float ring = v > 0 && v < 1 ? up.sine : 0;
  const Vector way = vector(ring * around.cosine, ring * around.sine, -up.cosine);
  float sum = 1;
  for (uint32_t chip = 0; chip < 56; chip += 4) {
    const Vector normal =
        normalise(vector(random_signed(lump->key, chip), random_signed(lump->key, chip + 1),
                         random_signed(lump->key, chip + 2)));
    sum += power(fmaxf(dot(way, normal), 0.01f) / (0.62f + 0.3f * random_unit(lump->key, chip + 3)),
                 1 / lump->softness);
  }
  const float out = 1.2f * power(sum, -lump->softness) *
                    (1 + 0.07f * smooth_noise(lump->key, scale(way, 2.5f)).value);
  const Vector own = multiply(scale(way, out), lump->size);
  const Vector at = add(lump->centre, vector(own.x * turn.cosine - own.y * turn.sine,
                                             own.x * turn.sine + own.y * turn.cosine, own.z));
  // Undersides keep their heat, and tops cool and gather ash.
  Vertex vertex = {.tone = random_unit(lump->key, 60),
                   .heat = heat_at(at, lump->bed_m) * (0.45f + 0.55f * random_unit(lump->key, 61)) *
                           (1 - 0.4f * way.z)};
  vector_store(at, vertex.position_m);
  vector_store(add(own, vector(0, 0, 9 * vertex.tone)), vertex.grain_m);
  return vertex;
}

static Vector lump_size(uint32_t key, float radius_m) {
  return scale(vector(1 + 0.25f * random_signed(key, 62), 1.15f + 0.25f * random_signed(key, 63),
                      0.78f + 0.2f * random_signed(key, 64)),
               radius_m);
}

// On a sunflower's spiral, heaped in the middle, with a few strays beyond the rim.
void add_coals(Mesh *mesh, float radius_m, int count, Error *error) {
  for (int index = 0; index < count; index++) {
    const uint32_t key = random_key(12, (uint32_t)index);
    const float inner = ((float)index + 0.5f) / (float)count,
                out = square_root(inner) * (1 + 0.35f * power(inner, 8) * random_unit(key, 65));
    const Phase around = phase_of(0.381966f * (float)index + 0.02f * random_signed(key, 66));
    const float size_m = radius_m / square_root((float)count) *
                         (0.7f + random_unit(key, 67) * random_unit(key, 68)) *
                         (1.3f - 0.55f * inner);
    const Vector centre =
        vector(radius_m * out * around.cosine, radius_m * out * around.sine,
               0.3f * size_m + 0.14f * radius_m * (1 - inner) * random_unit(key, 69));
    mesh_add_sheet(
        mesh, lump_at,
        &(Lump){centre, lump_size(key, size_m), random_unit(key, 70), 1.25f * radius_m, 0.04f, key},
        8, 5, error);
  }
}

void add_stones(Mesh *mesh, float radius_m, int count, Error *error) {
  for (int index = 0; index < count; index++) {
    const uint32_t key = random_key(13, (uint32_t)index);
    const float turns = ((float)index + 0.14f * random_signed(key, 65)) / (float)count;
    const float size_m = radius_m * fminf(2.55f / (float)count, 0.3f) *
                         (1 + 0.25f * random_signed(key, 66)),
                out_m = radius_m * (1 + 0.05f * random_signed(key, 67));
    const Phase around = phase_of(turns);
    const Lump lump = {vector(out_m * around.cosine, out_m * around.sine, 0.3f * size_m),
                       lump_size(key, size_m),
                       turns + 0.08f * random_signed(key, 68),
                       radius_m,
                       0.03f,
                       key};
    mesh_add_sheet(mesh, lump_at, &lump, count > 100 ? 12 : 28, count > 100 ? 8 : 16, error);
  }
}
