// Nuke's .chan: a row for each frame, of its number, tx ty tz, rx ry rz and perhaps the field of
// view.
#include "base/memory.h"
#include "base/sequence.h"
#include "formats/camera_poses.h"
#include "formats/table.h"

#include <math.h>
#include <stdlib.h>

static void rotate(double vector[3], int axis, double degrees) {
  const double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);
  const double first = vector[(axis + 1) % 3], second = vector[(axis + 2) % 3];
  vector[(axis + 1) % 3] = c * first - s * second;
  vector[(axis + 2) % 3] = s * first + c * second;
}

static bool add_pose(const char *path, int line, const Row *row, int order, Poses *poses,
                     Error *error) {
  double values[8] = {0};
  if (row->count != 7 && row->count != 8)
    return REJECT(error,
                  "%s:%d: a row is `frame tx ty tz rx ry rz` and perhaps a field of view, "
                  "between spaces or tabs; this has %d value%s",
                  path, line, row->count, row->count > 1 ? "s" : "");
  for (int index = 0; index < row->count; index++)
    if (!cell_to_number(row->cells[index], &values[index]) || fabs(values[index]) > 1e9)
      return REJECT(error, "%s:%d: '%.40s' is not a number within 1e9", path, line,
                    row->cells[index]);
  if (fabs(values[0]) > MAX_FRAME)
    return REJECT(error, "%s:%d: the frame is past the limit of %d", path, line, MAX_FRAME);
  const Pose *before = poses->count ? &poses->poses[poses->count - 1] : NULL;
  if (before && values[0] < before->frame + 1e-3)
    return REJECT(error, "%s:%d: frame %g follows frame %g; they must rise", path, line, values[0],
                  before->frame);
  if (before && (row->count == 8) != (before->fov_degrees > 0))
    return REJECT(error, "%s:%d: every row or none must have a field of view", path, line);
  if (row->count == 8 && (values[7] < 0.001 || values[7] > 175))
    return REJECT(error, "%s:%d: the field of view is %g, but must be from 0.001 to 175 degrees",
                  path, line, values[7]);
  Pose *pose = &poses->poses[poses->count++];
  *pose = (Pose){values[0], {values[1], values[2], values[3]}, {0, 0, -1}, {1, 0, 0}, values[7]};
  for (int turn = 0; turn < 3; turn++) {
    const int axis = CHAN_ORDERS[4 * order + turn] - 'x';
    rotate(pose->forward, axis, values[4 + axis]);
    rotate(pose->right, axis, values[4 + axis]);
  }
  return true;
}

bool chan_parse(const char *path, const Mapping *file, int order, Poses *poses, Error *error) {
  Table table;
  Row *row = table_open(&table, path, file, error) ? memory_zeroed(1, sizeof *row, error) : NULL;
  int count = 0;
  for (Table ahead = table; row && count <= MAX_FRAME && table_next(&ahead, row);) count++;
  bool ok =
      row && (count || REJECT(error, "%s:1: the file has no rows", path)) &&
      (count <= MAX_FRAME || REJECT(error, "%s: more than the limit of %d rows", path, MAX_FRAME));
  poses->poses = ok ? memory_zeroed((size_t)count, sizeof(Pose), error) : NULL;
  ok = poses->poses != NULL;
  while (ok && table_next(&table, row)) ok = add_pose(path, table.line, row, order, poses, error);
  free(row);
  table_close(&table);
  return ok;
}
