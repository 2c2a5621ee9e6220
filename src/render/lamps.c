#include "render/lamps.h"

#include "render/shader.h"
#include "shapes/mesh_building.h"
#include "shapes/solids.h"

// How many lamps stand for a fire along x, y and z, for a sun or point, and for the sky.
typedef struct {
  int fire[3], sharp, sky;
} Division;

static const Division FOR_SURFACES[] = {[QUALITY_DRAFT] = {{2, 2, 2}, 1, 4},
                                        [QUALITY_GOOD] = {{3, 3, 4}, 8, 8},
                                        [QUALITY_FINAL] = {{4, 4, 6}, 24, 32}};
static const Division FOR_SMOKE[] = {[QUALITY_DRAFT] = {{1, 1, 2}, 1, 3},
                                     [QUALITY_GOOD] = {{1, 1, 4}, 1, 5},
                                     [QUALITY_FINAL] = {{2, 2, 4}, 1, 12}};

static void add_lamp(LampList *list, LampKind kind, Vector place, Vector colour, float radius_m) {
  if (list->count == MAX_LAMPS || !(colour.x + colour.y + colour.z > 0)) return;
  Lamp *lamp = &list->lamps[list->count++];
  *lamp = (Lamp){.radius_m = radius_m, .kind = kind};
  vector_store(place, lamp->place);
  vector_store(colour, lamp->colour);
}

// Some light, and the first two moments of where it is, in cells.
typedef struct {
  Vector colour, place, squared;
  float weight;
} Cluster;

static void cluster_add(Cluster *cluster, Vector colour, Vector place) {
  const float weight = colour.x + colour.y + colour.z;
  cluster->colour = add(cluster->colour, colour);
  cluster->place = add_scaled(cluster->place, place, weight);
  cluster->squared = add_scaled(cluster->squared, multiply(place, place), weight);
  cluster->weight += weight;
}

static Vector cluster_middle(const Cluster *cluster) {
  return scale(cluster->place, 1 / (cluster->weight + 1e-30f));
}

static Vector cluster_deviation(const Cluster *cluster) {
  const Vector middle = cluster_middle(cluster),
               variance = subtract(scale(cluster->squared, 1 / (cluster->weight + 1e-30f)),
                                   multiply(middle, middle));
  return vector(sqrtf(fmaxf(variance.x, 0) + 1 / 12.0f), sqrtf(fmaxf(variance.y, 0) + 1 / 12.0f),
                sqrtf(fmaxf(variance.z, 0) + 1 / 12.0f));
}

// Each cell is shared between the nearest knots of a net that follows the fire's mean and spread.
// So the lamps glide as the fire moves, and none ever jumps.
static void add_fire(LampList *list, const GlowGrid *glow, const int knots[3], float gain) {
  Cluster whole = {0}, clusters[4 * 4 * 6] = {0};
  for (int cell = 0; cell < GLOW_CELLS; cell++)
    cluster_add(&whole, vector_of(glow->intensity[cell]), grid_place_of(&glow->grid, cell));
  const Vector middle = cluster_middle(&whole), deviation = cluster_deviation(&whole);
  for (int cell = 0; cell < GLOW_CELLS; cell++) {
    const Vector colour = vector_of(glow->intensity[cell]),
                 place = grid_place_of(&glow->grid, cell);
    const float standard[3] = {(place.x - middle.x) / deviation.x,
                               (place.y - middle.y) / deviation.y,
                               (place.z - middle.z) / deviation.z};
    for (int corner = 0; corner < 8 && colour.x + colour.y + colour.z > 0; corner++) {
      float share = 1;
      int knot = 0;
      for (int axis = 0; axis < 3; axis++) {
        const float along =
                        clamp(0.5f + standard[axis] / 3.2f, 0, 0.9999f) * (float)(knots[axis] - 1),
                    past = smoothstep(2 * (along - floorf(along)) - 0.5f);
        share *= corner >> axis & 1 ? past : 1 - past;
        knot = knot * knots[axis] + (int)along + (corner >> axis & 1);
      }
      if (share > 0) cluster_add(&clusters[knot], scale(colour, share), place);
    }
  }
  for (const Cluster *cluster = clusters;
       cluster < clusters + (size_t)knots[0] * knots[1] * knots[2]; cluster++)
    add_lamp(list, LAMP_FIRE, grid_position_m(&glow->grid, cluster_middle(cluster)),
             scale(cluster->colour, gain),
             0.8f * length(cluster_deviation(cluster)) / glow->grid.cells_per_m);
}

// Point `index` of `count`, evenly over a unit disc.
static Vector sunflower(int index, int count) {
  const Phase around = phase_of(0.381966f * (float)index);
  return scale(vector(around.cosine, around.sine, 0),
               count > 1 ? sqrtf(((float)index + 0.5f) / (float)count) : 0);
}

// A white surface is 1 / pi as bright as its irradiance.
static void add_light(LampList *list, const Light *light, const Division *division) {
  const int count = light->kind == LIGHT_SKY ? division->sky : division->sharp;
  const Vector colour =
      scale(vector((float)light->colour[0], (float)light->colour[1], (float)light->colour[2]),
            (float)(M_PI * light->strength / count));
  const Pose sun = aimed_pose(light->position_m, light->direction);
  for (int index = 0; index < count; index++) {
    const Vector disc = sunflower(index, count);
    const float up = 1 - dot(disc, disc);
    const Vector dome =
        vector(disc.x * sqrtf(1 + up), disc.y * sqrtf(1 + up), up); // of equal areas
    if (light->kind == LIGHT_SKY) add_lamp(list, LAMP_SKY, dome, scale(colour, 2), 0);
    if (light->kind == LIGHT_SUN)
      add_lamp(list, LAMP_SUN,
               normalise(add_scaled(vector_of(sun.axes[2]), pose_turn(&sun, disc),
                                    (float)tan(light->angle_degrees * M_PI / 360))),
               colour, 0);
    if (light->kind == LIGHT_POINT)
      add_lamp(list, LAMP_POINT,
               add_scaled(vector_of(sun.centre_m), vector(dome.x, dome.y, index % 2 ? up : -up),
                          count > 1 ? (float)light->radius_m : 0),
               colour, (float)light->radius_m);
  }
}

// A bed of coals shines like a disc, about a tenth of which is as hot as its cracks.
static void add_bed(LampList *list, const Moment *moment, const Object *bed, int count) {
  const float radius_m = (float)(bed->radius_m * bed->scale),
              kelvin =
                  (float)POSED(Finish, moment->scene->tracks, &bed->finish, moment->time_s).glow_k;
  const Pose pose = object_pose(moment->scene, bed, moment->time_s);
  for (int index = 0; index < count && kelvin > 0; index++)
    add_lamp(list, LAMP_FIRE,
             pose_place(&pose, scale(add_scaled(vector(0, 0, 0.25f), sunflower(index, count), 0.6f),
                                     radius_m)),
             scale(blackbody_glow(coal_shader(), 1 / kelvin),
                   0.1f * (float)M_PI * radius_m * radius_m / (float)count),
             0.4f * radius_m);
}

static void add_layers(Lamps *lamps, const Moment *moment, const Volumes *volumes) {
  MatterSum tallies[MAX_LAYERS] = {0};
  float total = 0;
  for (int layer = 0; layer < moment->scene->layer_count; layer++) {
    const Shade *shade = &volumes->layers[layer].shade;
    if (!moment_shows(moment, layer) || shade->model == MODEL_SMOKE ||
        shade->model == MODEL_SCATTER || shade->cast == 0)
      continue;
    tallies[layer] = matter_tally(&lamps->scratch, moment, volumes, layer);
    total += tallies[layer].light * (float)shade->cast;
  }
  LampList *whole = &lamps->for_smoke;
  for (int layer = 0; layer < moment->scene->layer_count; layer++) {
    // A few embers beside a fire are not worth lamps of their own.
    const float cast = (float)volumes->layers[layer].shade.cast,
                gain = cast * smoothstep(100 * tallies[layer].light * cast / (total + 1e-30f) - 1);
    if (!(gain > 0 && tallies[layer].light > 1e-20f)) continue;
    matter_glow(&lamps->scratch, moment, volumes, layer, &tallies[layer], &lamps->glow);
    add_fire(&lamps->for_surfaces, &lamps->glow, FOR_SURFACES[moment->quality].fire, gain);
    add_fire(whole, &lamps->glow, FOR_SMOKE[moment->quality].fire, gain);
  }
  Cluster heart = {0};
  for (int index = 0; index < whole->count; index++)
    cluster_add(&heart, vector_of(whole->lamps[index].colour),
                vector_of(whole->lamps[index].place));
  lamps->heart = (Lamp){.radius_m = whole->count ? 3 * whole->lamps[0].radius_m : 1};
  vector_store(cluster_middle(&heart), lamps->heart.place);
  vector_store(heart.colour, lamps->heart.colour);
}

static Lighting upload(LampList *list, Device *device, Medium medium) {
  device_copy(device, device_reserve(device, &list->there, sizeof list->lamps), list->lamps,
              (size_t)list->count * sizeof(Lamp));
  return (Lighting){.lamps = list->there.data, .lamp_count = list->count, .medium = medium};
}

void lamps_gather(Lamps *lamps, const Moment *moment, const Volumes *volumes) {
  const Scene *scene = moment->scene;
  lamps->for_surfaces.count = lamps->for_smoke.count = 0;
  add_layers(lamps, moment, volumes);
  for (const Light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
    const Light now = POSED(Light, scene->tracks, light, moment->time_s);
    if (!light->visible) continue;
    add_light(&lamps->for_surfaces, &now, &FOR_SURFACES[moment->quality]);
    add_light(&lamps->for_smoke, &now, &FOR_SMOKE[moment->quality]);
  }
  for (const Object *object = scene->objects; object < scene->objects + scene->object_count;
       object++)
    if (object->visible && !object->holdout && object->shape == OBJECT_COALS &&
        object->finish.material == MATERIAL_COAL)
      add_bed(&lamps->for_surfaces, moment, object, FOR_SURFACES[moment->quality].sky / 2);
  const Medium medium = matter_medium(&lamps->scratch, moment, volumes);
  lamps->surfaces = upload(&lamps->for_surfaces, moment->device, medium);
  lamps->smoke = upload(&lamps->for_smoke, moment->device, medium);
}

void lamps_release(Lamps *lamps, Device *device) {
  device_release(device, &lamps->for_surfaces.there);
  device_release(device, &lamps->for_smoke.there);
  matter_release(&lamps->scratch, device);
}
