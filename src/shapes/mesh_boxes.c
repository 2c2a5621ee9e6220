// The hierarchy of boxes, split by the surface area heuristic.
#include "base/memory.h"
#include "shapes/mesh_building.h"

#include <stdlib.h>

enum { BINS = 12, LEAF_FACETS = 4, DEEPEST_CHOSEN = 48 };

// `facets` is a facet's own index here, and in a bin their number.
typedef MeshBox Item;
static const Item EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0, 0};

static void include(Item *box, const float low_m[3], const float high_m[3]) {
  for (int axis = 0; axis < 3; axis++) {
    box->low_m[axis] = minimum(box->low_m[axis], low_m[axis]);
    box->high_m[axis] = maximum(box->high_m[axis], high_m[axis]);
  }
}

static float cost_of(const Item *bin) {
  const Vector size = subtract(vector_of(bin->high_m), vector_of(bin->low_m));
  return bin->facets ? (float)bin->facets * (size.x * size.y + size.y * size.z + size.z * size.x)
                     : INFINITY;
}

static int bin_of(const Item *item, const Item *all, int axis) {
  const float place = ((item->low_m[axis] + item->high_m[axis]) / 2 - all->low_m[axis]) /
                      (all->high_m[axis] - all->low_m[axis]);
  return (int)clamp(place * BINS, 0, BINS - 1);
}

typedef struct {
  int axis, last_bin; // of the first child
  float cost;
} Cut;

static void try_cuts(const Item *items, int count, const Item *all, int axis, Cut *best) {
  Item below[BINS], above[BINS]; // each holds its own bin, and all on that side
  for (int bin = 0; bin < BINS; bin++) below[bin] = EMPTY;
  for (int index = 0; index < count; index++) {
    Item *bin = &below[bin_of(&items[index], all, axis)];
    include(bin, items[index].low_m, items[index].high_m);
    bin->facets++;
  }
  memcpy(above, below, sizeof above);
  for (int up = 1, down = BINS - 2; up < BINS; up++, down--) {
    include(&below[up], below[up - 1].low_m, below[up - 1].high_m);
    below[up].facets += below[up - 1].facets;
    include(&above[down], above[down + 1].low_m, above[down + 1].high_m);
    above[down].facets += above[down + 1].facets;
  }
  for (int bin = 0; bin + 1 < BINS; bin++) {
    const Cut cut = {axis, bin, cost_of(&below[bin]) + cost_of(&above[bin + 1])};
    if (cut.cost < best->cost) *best = cut;
  }
}

// Puts the items of the first child first, and returns their number.
static int divide(Item *items, int count, const Item *all) {
  Cut best = {.cost = INFINITY};
  for (int axis = 0; axis < 3; axis++) try_cuts(items, count, all, axis, &best);
  int taken = 0;
  for (int index = 0; index < count; index++) {
    if (bin_of(&items[index], all, best.axis) > best.last_bin) continue;
    const Item item = items[index];
    items[index] = items[taken];
    items[taken++] = item;
  }
  return taken && taken < count ? taken : count / 2;
}

static void build(Mesh *mesh, Item *items, int first, int count, int depth) {
  MeshBox *box = &mesh->boxes[mesh->box_count++];
  *box = EMPTY;
  for (int index = first; index < first + count; index++)
    include(box, items[index].low_m, items[index].high_m);
  if (count <= LEAF_FACETS) {
    box->facets = 8 * first + count;
  } else {
    const int taken = depth < DEEPEST_CHOSEN ? divide(items + first, count, box) : count / 2;
    build(mesh, items, first, taken, depth + 1);
    build(mesh, items, first + taken, count - taken, depth + 1);
  }
  box->skip = mesh->box_count;
}

bool mesh_build_boxes(Mesh *mesh, Error *error) {
  const size_t count = (size_t)mesh->facet_count;
  Item *items = memory_zeroed(count, sizeof *items, error);
  Facet *sorted = memory_zeroed(count, sizeof *sorted, error);
  mesh->boxes = memory_zeroed(2 * count, sizeof *mesh->boxes, error);
  const bool ok = items && sorted && mesh->boxes;
  for (int index = 0; ok && index < mesh->facet_count; index++) {
    Item *item = &items[index];
    *item = EMPTY;
    item->facets = index;
    for (int corner = 0; corner < 3; corner++)
      include(item, mesh->facets[index].corners[corner].position_m,
              mesh->facets[index].corners[corner].position_m);
    // A flat facet still needs a box that rounding cannot step over.
    const float margin_m =
        1e-3f * length(subtract(vector_of(item->high_m), vector_of(item->low_m)));
    for (int axis = 0; axis < 3; axis++)
      item->low_m[axis] -= margin_m, item->high_m[axis] += margin_m;
  }
  if (ok) build(mesh, items, 0, mesh->facet_count, 0);
  for (size_t index = 0; ok && index < count; index++)
    sorted[index] = mesh->facets[items[index].facets];
  free(items);
  free(mesh->facets);
  mesh->facets = sorted;
  mesh->facet_room = mesh->facet_count;
  return ok;
}
