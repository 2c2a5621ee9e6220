#include "sim/paths.h"

#include "base/memory.h"

#include <stdlib.h>

enum { ENDED = -1, PATIENCE_STEPS = 5000 };

typedef struct {
  Paths *paths;
  int *places; // each path's particle in the rows
  int wanted, open;
  long long points;
  Error *error;
} Follower;

static void add_point(Follower *follower, Path *path, const Rows *rows, int place) {
  if (++follower->points > MAX_PATH_POINTS)
    error_set(follower->error, STATUS_BAD_INPUT,
              "the paths pass the limit of %d points; lower --count", MAX_PATH_POINTS);
  if (path->step_count == path->capacity) {
    path->capacity = 2 * path->capacity + 64;
    void *grown = realloc(path->points_m, (size_t)path->capacity * sizeof *path->points_m);
    if (!grown)
      error_set(follower->error, STATUS_FAILED, "out of memory");
    else
      path->points_m = grown;
  }
  if (follower->error->status) return;
  for (int axis = 0; axis < 3; axis++)
    path->points_m[path->step_count][axis] = row_load(rows, ROW_POSITION + axis, place);
  path->step_count++;
}

// In a pool, the step at which a particle dies is the last of its path, unless it is reborn at
// once.
static void extend_paths(Follower *follower, const Population *population) {
  const Rows *rows = &population->rows;
  const int32_t *starts = population->copies;
  for (int index = 0; index < follower->paths->count; index++) {
    int *place = &follower->places[index];
    if (*place == ENDED) continue;
    bool alive = population->renews ? starts[*place + 1] > starts[*place]
                                    : row_load(rows, ROW_AGE, *place) > 0;
    if (population->renews) *place = starts[*place];
    if (alive) add_point(follower, &follower->paths->paths[index], rows, *place);
    if (!population->renews)
      alive = alive && row_load(rows, ROW_AGE, *place) < row_load(rows, ROW_LIFE, *place);
    if (!alive) *place = ENDED, follower->open--;
  }
}

// If more are born than are wanted, takes them evenly: their order can follow their place.
static int begin_paths(Follower *follower, const Rows *rows) {
  Paths *paths = follower->paths;
  long long born = 0, seen = 0;
  const int room = follower->wanted - paths->count;
  for (int place = 0; room && place < rows->count; place++)
    born += row_load(rows, ROW_AGE, place) <= 0;
  for (int place = 0; born && place < rows->count; place++) {
    if (row_load(rows, ROW_AGE, place) > 0 || (seen++ * room + born / 2) % born >= room) continue;
    follower->places[paths->count] = place;
    add_point(follower, &paths->paths[paths->count++], rows, place);
    follower->open++;
  }
  return (int)born;
}

bool paths_follow(Simulation *simulation, int layer, int count, Paths *paths, Error *error) {
  const MethodState *state = simulation_state(simulation, layer);
  *paths = (Paths){.paths = memory_zeroed((size_t)count, sizeof(Path), error)};
  memcpy(paths->origin_m, state->origin_m, sizeof paths->origin_m);
  Follower follower = {paths, memory_zeroed((size_t)count, sizeof(int), error), count,
                       .error = error};
  simulation_reach(simulation, layer, 0);
  for (int barren = 0;
       !error->status && (follower.open || (paths->count < count && barren < PATIENCE_STEPS));) {
    simulation_step(simulation, layer);
    if (!device_finish(state->device, error)) break;
    extend_paths(&follower, &state->population);
    barren = begin_paths(&follower, &state->population.rows) ? 0 : barren + 1;
  }
  free(follower.places);
  return !error->status;
}

void paths_free(Paths *paths) {
  for (int index = 0; index < paths->count; index++) free(paths->paths[index].points_m);
  free(paths->paths);
}
