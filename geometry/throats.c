#include "geometry/throats.h"

#include "geometry/byte_volume.h"
#include "geometry/slabs.h"

#define RAY_STEP 0.5

typedef struct {
  Slices view;
  int64_t size[3];
  Face faces[3];
  double reach;
} Space;

static bool is_pore(const Space *space, const int64_t voxel[3]) {
  int64_t at[3];
  for (int axis = 0; axis < 3; axis++) {
    at[axis] = fold_index(voxel[axis], space->size[axis], space->faces[axis] == FACE_PERIODIC);
    if (at[axis] != voxel[axis] && space->faces[axis] == FACE_SEALED) return false;
  }
  return mask_get(space->view.mask, at[0], at[1],
                  fold_index(at[2] - space->view.first, space->size[2], true));
}

/* The mask interpolated, less a half: its zero cuts through the steps of a staircase. */
static double level_at(const Space *space, Vector point) {
  double level = -0.5;
  for (int corner = 0; corner < 8; corner++) {
    int64_t voxel[3];
    double weight = 1;
    for (int axis = 0; axis < 3; axis++) {
      voxel[axis] = (int64_t)floor(point.at[axis] - 0.5) + (corner >> axis & 1);
      weight *= 1 - fabs(point.at[axis] - 0.5 - (double)voxel[axis]);
    }
    if (weight > 0 && is_pore(space, voxel)) level += weight;
  }
  return level;
}

static double ray_length(const Space *space, Vector from, Vector way, double limit) {
  double before = fmax(level_at(space, from), 0);
  for (int step = 1; step * RAY_STEP < limit + RAY_STEP; step++) {
    const double level = level_at(space, vector_step(from, step * RAY_STEP, way));
    if (level < 0) return (step - 1 + before / (before - level)) * RAY_STEP;
    before = level;
  }
  return limit;
}

/* The directions to the voxels of a cube five wide. False for one that another has already. */
enum { DIRECTIONS = 125 };
static bool direction(int index, Vector *way) {
  const int parts[3] = {index % 5 - 2, index / 5 % 5 - 2, index / 25 - 2};
  if (!((parts[0] | parts[1] | parts[2]) & 1)) return false;
  *way = (Vector){{parts[0], parts[1], parts[2]}};
  *way = vector_scale(*way, 1 / vector_length(*way));
  return true;
}

/* Half-way from the nearest wall to the one across from it. */
static Vector move_to_middle(const Space *space, Vector point) {
  Vector way = {{0, 0, 0}}, nearest = {{1, 0, 0}};
  double distance = space->reach / 2;
  for (int i = 0; i < DIRECTIONS; i++) {
    const double length = direction(i, &way) ? ray_length(space, point, way, distance) : INFINITY;
    if (length < distance) distance = length, nearest = way;
  }
  const double across = ray_length(space, point, vector_scale(nearest, -1), space->reach - distance);
  return vector_step(point, (distance - across) / 2, nearest);
}

static double width_at(const Space *space, Vector point) {
  point = move_to_middle(space, move_to_middle(space, point));
  double width = space->reach;
  Vector way = {{0, 0, 0}};
  for (int i = 0; i < DIRECTIONS / 2; i++) {
    if (!direction(i, &way)) continue;
    const double ahead = ray_length(space, point, way, width);
    width = fmin(width, ahead + ray_length(space, point, vector_scale(way, -1), width - ahead));
  }
  return width;
}

Status throats_measure(const Mask *pore, Faces faces, const Vector *points, int count, int reach,
                       double *widths, Error *err) {
  Space space = {.reach = reach};
  for (int axis = 0; axis < 3; axis++)
    space.size[axis] = mask_whole_side(pore, axis), space.faces[axis] = faces_across(faces, axis);
  TRY(slabs_widen(pore, 2 * reach + 3, space.faces[2] == FACE_PERIODIC, &space.view, err));
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < count; i++) widths[i] = width_at(&space, points[i]);
  mask_destroy(space.view.copy);
  return STATUS_OK;
}
