#include "shapes/solids.h"

#include "shapes/mesh_building.h"

// Host memory is read where it lies.
static const void *share(Device *device, Buffer *buffer, const void *data, size_t bytes) {
  if (device->shares_host_memory || !bytes) return data;
  device_copy(device, device_reserve(device, buffer, bytes), data, bytes);
  return buffer->data;
}

void solids_start(SolidSet *set, Device *device, const Scene *scene, bool colliders) {
  for (int index = 0; index < scene->object_count; index++) {
    const Object *object = &scene->objects[index];
    const Mesh *mesh = &object->mesh;
    if (!(colliders ? object->collides : object->visible)) continue;
    set->posed[set->solids.count++] =
        (Solid){.facets = share(device, &set->facets[index], mesh->facets,
                                (size_t)mesh->facet_count * sizeof(Facet)),
                .boxes = share(device, &set->boxes[index], mesh->boxes,
                               (size_t)mesh->box_count * sizeof(MeshBox)),
                .box_count = mesh->box_count,
                .object = index};
    set->moving |= tracks_find(scene->tracks, &object->placement, sizeof object->placement) != NULL;
  }
}

void solids_pose(SolidSet *set, Device *device, const Scene *scene, double time_s, double later_s) {
  for (Solid *solid = set->posed; solid < set->posed + set->solids.count; solid++) {
    solid->pose = object_pose(scene, &scene->objects[solid->object], time_s);
    solid->later = object_pose(scene, &scene->objects[solid->object], later_s);
  }
  set->solids.solids =
      share(device, &set->list, set->posed, (size_t)set->solids.count * sizeof(Solid));
}

void solids_release(SolidSet *set, Device *device) {
  device_release(device, &set->list);
  for (int index = 0; index < MAX_OBJECTS; index++) {
    device_release(device, &set->facets[index]);
    device_release(device, &set->boxes[index]);
  }
}

Pose object_pose(const Scene *scene, const Object *object, double time_s) {
  const Placement placement = POSED(Placement, scene->tracks, &object->placement, time_s);
  Pose pose = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}};
  for (int about = 0; about < 3; about++) {
    pose.centre_m[about] = (float)placement.centre_m[about];
    if (placement.rotation_degrees[about] == 0) continue;
    const Phase turn = phase_of((float)fmod(placement.rotation_degrees[about] / 360, 1));
    for (int axis = 0; axis < 3; axis++) {
      float *first = &pose.axes[axis][(about + 1) % 3], *second = &pose.axes[axis][(about + 2) % 3];
      const float old = *first;
      *first = old * turn.cosine - *second * turn.sine;
      *second = old * turn.sine + *second * turn.cosine;
    }
  }
  return pose;
}

Pose aimed_pose(const double centre_m[3], const double direction[3]) {
  Vector aim = vector((float)direction[0], (float)direction[1], (float)direction[2]), first, second;
  aim = length(aim) > 1e-12f ? normalise(aim) : vector(0, 0, 1);
  // The shortest turn from upright, which changes smoothly as the aim sweeps below the level.
  const float bend = 1 / fmaxf(1 + aim.z, 1e-4f);
  first = normalise(vector(1 - aim.x * aim.x * bend, -aim.x * aim.y * bend, -aim.x));
  second = cross(aim, first);
  Pose pose = {.centre_m = {(float)centre_m[0], (float)centre_m[1], (float)centre_m[2]}};
  vector_store(first, pose.axes[0]);
  vector_store(second, pose.axes[1]);
  vector_store(aim, pose.axes[2]);
  return pose;
}

double object_top_speed(const Scene *scene, const Object *object) {
  const MeshBox *all = object->mesh.boxes;
  const double reach_m =
      all ? fmaxf(length(vector_of(all->low_m)), length(vector_of(all->high_m))) : 0;
  return track_top_speed(scene->tracks, object->placement.centre_m) +
         track_top_speed(scene->tracks, object->placement.rotation_degrees) * M_PI / 180 * reach_m;
}

Grid fuel_grid(const float low_m[3], const float high_m[3]) {
  enum { LONGEST_CELLS = 56, MARGIN_CELLS = 3 };
  const Vector size = subtract(vector_of(high_m), vector_of(low_m));
  Grid grid = {.cells_per_m = LONGEST_CELLS / fmaxf(fmaxf(size.x, size.y), fmaxf(size.z, 1e-6f))};
  for (int axis = 0; axis < 3; axis++) {
    grid.cells[axis] =
        (int)((high_m[axis] - low_m[axis]) * grid.cells_per_m) + 2 * MARGIN_CELLS + 1;
    grid.corner_m[axis] = low_m[axis] - MARGIN_CELLS / grid.cells_per_m;
  }
  return grid;
}
