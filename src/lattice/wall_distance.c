#include "src/lattice/wall_distance.h"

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

LevelRows level_rows(const Lattice *lattice, const Shape *shape, Voxel start) {
  const Grid *grid = &lattice->host;
  const double *origin = shape->origin.at;
  const int64_t slice = lattice->slab.first + start.x[2];
  LevelRows around = {.width = grid->size[0], .wraps = grid->faces[0] == FACE_PERIODIC};
  for (int z = 0; z < 3; z++)
    for (int y = 0; y < 3; y++)
      around.rows[z][y] =
          levels_row(shape->levels, fold_along(lattice, 1, start.x[1] + y - 1) + (int64_t)origin[1],
                     fold_along(lattice, 2, slice + z - 1) + (int64_t)origin[2]) +
          (int64_t)origin[0];
  for (int axis = 0; axis < 3; axis++) {
    const int64_t at = axis == 2 ? slice : start.x[axis],
                  count = axis == 2 ? lattice->slab.slices : grid->size[axis];
    for (int i = 1; i < Q && grid->faces[axis] == FACE_SEALED; i++) {
      const int c = lattice_c(i, axis);
      if (axis == 0) around.sealed_ends[c < 0] |= (uint32_t)(c != 0) << i;
      else around.sealed |= (uint32_t)(at - c < 0 || at - c >= count) << i;
    }
  }
  return around;
}

float wall_distance(const Lattice *lattice, const Shape *shape, Voxel v, int i) {
  const Grid *own = &lattice->host;
  const Grid whole = {.size = {own->size[0], own->size[1], (int)lattice->slab.slices},
                      .faces = {own->faces[0], own->faces[1], own->faces[2]}};
  v.x[2] += (int)lattice->slab.first;
  const double distance = meet_link(&whole, shape, v, i);
  return isnan(distance) ? 0.5F : (float)distance;
}
