#include "src/lattice/wall_distance.h"

#include <string.h>

#include "base/clones.h"
#include "base/order.h"

static Vector centre_of(Voxel v) {
  return (Vector){{v.x[0] + 0.5, v.x[1] + 0.5, v.x[2] + 0.5}};
}

/* NAN if the link is clear. One that leaves the box does so half-way, and goes on in the box's image. */
static double meet_link(const Grid *box, const Shape *shape, Voxel v, int i) {
  const Voxel origin = link_origin(v, i), image = grid_fold(box, origin);
  const Vector from = centre_of(v), to = centre_of(origin);
  if (grid_contains(box, origin)) return shape_meet(shape, from, to);
  Vector way = vector_subtract(to, from);
  const double within = shape_meet(shape, from, vector_step(from, 0.5, way));
  if (!isnan(within) || !grid_contains(box, image)) return within / 2;
  for (int axis = 0; axis < 3; axis++)
    if (image.x[axis] != origin.x[axis] && box->faces[axis] != FACE_PERIODIC) way.at[axis] *= -1;
  return 0.5 + shape_meet(shape, vector_step(centre_of(image), -0.5, way), centre_of(image)) / 2;
}

/* Beyond a sealed face, the voxel on it stands in. */
static int64_t fold_along(const Lattice *lattice, int axis, int64_t at) {
  const int64_t count = axis == 2 ? lattice->slab.slices : lattice->host.size[axis];
  return fold_index(at, count, lattice->host.faces[axis] == FACE_PERIODIC);
}

/* The levels of 64 voxels of a row, and of one more at each end. */
static void widen_levels(const Lattice *lattice, const Shape *shape, Voxel start, float levels[66]) {
  const double *origin = shape->origin.at;
  const int8_t *row =
      levels_row(shape->levels, fold_along(lattice, 1, start.x[1]) + (int64_t)origin[1],
                 fold_along(lattice, 2, lattice->slab.first + start.x[2]) + (int64_t)origin[2]) +
      (int64_t)origin[0];
  const int x = start.x[0], count = (int)clamp_whole(lattice->host.size[0] - x, 0, 64);
  int8_t padded[64] = {0};
  const int8_t *bytes = count < 64 ? memcpy(padded, row + x, (size_t)count) : row + x;
  for (int n = 0; n < 64; n++) levels[1 + n] = (float)bytes[n] + 0.5F;
  levels[0] = (float)row[fold_along(lattice, 0, x - 1)] + 0.5F;
  levels[65] = 0;
  levels[1 + count] = (float)row[fold_along(lattice, 0, x + count)] + 0.5F;
}

/* Those of the 64 voxels whose link i crosses a sealed face. */
static uint64_t sealed_links(const Lattice *lattice, Voxel start, int i) {
  const Grid *grid = &lattice->host;
  for (int axis = 2; axis > 0; axis--) {
    const int64_t from = (axis == 2 ? lattice->slab.first : 0) + start.x[axis] - lattice_c(i, axis),
                  count = axis == 2 ? lattice->slab.slices : grid->size[axis];
    if (grid->faces[axis] == FACE_SEALED && (from < 0 || from >= count)) return UINT64_MAX;
  }
  const int lane = (lattice_c(i, 0) > 0 ? 0 : grid->size[0] - 1) - start.x[0];
  return grid->faces[0] == FACE_SEALED && lattice_c(i, 0) != 0 && lane >= 0 && lane < 64 ? UINT64_C(1) << lane
                                                                                         : 0;
}

/* The level is linear along a link. */
static void near_lanes(const float *restrict there, const float *restrict per_level, uint32_t cut,
                       uint32_t sealed, float most, float *restrict nearness) {
  for (int n = 0; n < 32; n++) {
    const float met = there[n] < 0 ? 1 - there[n] * per_level[n] : 2, least = sealed >> n & 1 ? 2 : 1;
    const float raised = met > least ? met : least, held = raised < most ? raised : most;
    nearness[n] = cut >> n & 1 ? held : 1;
  }
}

CLONED void wall_nearness(const Lattice *lattice, const Shape *shape, Voxel start, const uint64_t cut[Q],
                          float most, float nearness[Q][64]) {
  float rows[3][3][66], per_level[64];
  for (int z = 0; z < 3; z++)
    for (int y = 0; y < 3; y++)
      widen_levels(lattice, shape, (Voxel){{start.x[0], start.x[1] + y - 1, start.x[2] + z - 1}}, rows[z][y]);
  for (int n = 0; n < 64; n++) per_level[n] = 1 / rows[1][1][1 + n];
  UNROLL
  for (int i = 1; i < Q; i++) {
    const float *there = rows[1 - lattice_c(i, 2)][1 - lattice_c(i, 1)] + 1 - lattice_c(i, 0);
    const uint64_t sealed = sealed_links(lattice, start, i);
    for (int n = 0; n < 64; n += 32)
      near_lanes(there + n, per_level + n, (uint32_t)(cut[i] >> n), (uint32_t)(sealed >> n), most,
                 nearness[i] + n);
  }
}

float wall_distance(const Lattice *lattice, const Shape *shape, Voxel v, int i) {
  const Grid *own = &lattice->host;
  const Grid whole = {.size = {own->size[0], own->size[1], (int)lattice->slab.slices},
                      .faces = {own->faces[0], own->faces[1], own->faces[2]}};
  v.x[2] += (int)lattice->slab.first;
  const double distance = meet_link(&whole, shape, v, i);
  return isnan(distance) ? 0.5F : (float)distance;
}
