/* Coarse voxels alone would lose a thin wall, and join the pores on its two sides. So only the cells that no
 * triangle touches count as connected: the fine voxels within them are certain to be. */
#include "geometry/mesh/estimate.h"

#include "geometry/mesh/fill.h"

enum { CELL_LIMIT = 1 << 24, CORNER_LIMIT = 16 };

/* A triangle or a part of one, in cells. */
typedef struct {
  int count;
  Vector corners[CORNER_LIMIT];
} Polygon;

/* The part on one side, -1 or 1, of a plane across an axis. */
static void clip(const Polygon *whole, int axis, double plane, int side, Polygon *part) {
  part->count = 0;
  for (int i = 0; i < whole->count && part->count + 2 <= CORNER_LIMIT; i++) {
    const Vector from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
    const double a = side * (from.at[axis] - plane), b = side * (to.at[axis] - plane);
    if (a >= 0) part->corners[part->count++] = from;
    if (a * b < 0) part->corners[part->count++] = vector_step(from, a / (a - b), vector_subtract(to, from));
  }
}

/* Makes solid the cells that a polygon touches: slice by slice, and in each row by row. */
static void strike_out(const Polygon *polygon, int axis, int64_t at[3], Mask *pore) {
  double low = INFINITY, high = -INFINITY;
  for (int i = 0; i < polygon->count; i++) {
    low = fmin(low, polygon->corners[i].at[axis]);
    high = fmax(high, polygon->corners[i].at[axis]);
  }
  if (high < 0 || low > (double)pore->size[axis]) return;
  const int64_t last = pore->size[axis] - 1, begin = clamp_whole((int64_t)low, 0, last),
                end = clamp_whole((int64_t)high, 0, last) + 1;
  if (axis == 0) mask_row_fill(mask_row(pore, at[1], at[2]), begin, end, false);
  for (at[axis] = begin; axis > 0 && at[axis] < end; at[axis]++) {
    Polygon above, slice;
    clip(polygon, axis, (double)at[axis], 1, &above);
    clip(&above, axis, (double)at[axis] + 1, -1, &slice);
    strike_out(&slice, axis - 1, at, pore);
  }
}

static void strike_out_surface(const Surface *surface, const RayGrid *grid, Mask *pore) {
  Polygon triangle = {.count = 3};
  for (int64_t i = 0; i < surface->triangles.count; i++) {
    for (int k = 0; k < 3; k++)
      for (int axis = 0; axis < 3; axis++)
        triangle.corners[k].at[axis] =
            (surface->triangles.items[i].corner[k][axis] - grid->origin.at[axis]) / grid->pitch.at[axis];
    strike_out(&triangle, 2, (int64_t[3]){0, 0, 0}, pore);
  }
}

/* Cells that reach a little past the centres of the first and the last voxel. That leaves out the caps on the
 * faces of the mesh's box. */
static RayGrid coarsen(const RayGrid *voxels) {
  double sides[3], count = 1;
  for (int axis = 0; axis < 3; axis++)
    count *= sides[axis] = (double)(voxels->cells.end[axis] - voxels->cells.begin[axis]);
  const double coarseness = fmax(cbrt(count / CELL_LIMIT), 2), overhang = 1.0 / SUBCELLS;
  RayGrid grid = {.cells = {{0, 0, 0}, {0, 0, 0}}};
  for (int axis = 0; axis < 3; axis++) {
    const double voxel = voxels->pitch.at[axis], reach = sides[axis] > 1 ? overhang : 0.5;
    grid.cells.end[axis] = (int64_t)fmax(floor((sides[axis] - 1) / coarseness), 1);
    grid.origin.at[axis] =
        voxels->origin.at[axis] + ((double)voxels->cells.begin[axis] + 0.5 - reach) * voxel;
    grid.pitch.at[axis] = (sides[axis] - 1 + 2 * reach) * voxel / (double)grid.cells.end[axis];
  }
  return grid;
}

Status mesh_estimate(const void *voxelization, Faces faces, PoreEstimate *out, Error *err) {
  const Voxelization *plan = voxelization;
  const Surface *surface = plan->surface;
  const RayGrid grid = coarsen(&plan->voxels);
  Box bounds;
  for (int axis = 0; axis < 3; axis++) {
    bounds.begin[axis] = llround((surface->low.at[axis] - grid.origin.at[axis]) / grid.pitch.at[axis]);
    bounds.end[axis] = llround((surface->high.at[axis] - grid.origin.at[axis]) / grid.pitch.at[axis]);
  }
  Mask *pore = NULL;
  TRY(mask_create(grid.cells.end, &pore, err));
  Status status = fill_inside(surface, &grid, bounds, pore, &(int64_t){0}, err);
  if (status == STATUS_OK) {
    if (plan->is_solid) mask_invert(pore);
    preview_measure(pore, grid.pitch.at[0] / plan->voxels.pitch.at[0], out);
    strike_out_surface(surface, &grid, pore);
    status = preview_connect(pore, faces, out, err);
  }
  mask_destroy(pore);
  return status;
}
