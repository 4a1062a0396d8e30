/* Where rays along x, through the centres of a grid's cells, cross a surface. Corners are rounded to a
 * fraction of a cell and all else is exact, so a ray through an edge or a vertex crosses the surface once. */
#pragma once

#include "base/box.h"
#include "geometry/mesh/surface.h"

/* Positions are whole numbers of 1 / SUBCELLS of a cell. */
enum { SUBCELLS = 256 };

/* The surface's box may span at most SIDE_LIMIT cells from `origin`. */
typedef struct {
  Vector origin, pitch;
  Box cells; /* rays pass through these rows, and run the whole way along x */
} RayGrid;

typedef struct {
  int32_t x; /* the first position at or past the surface */
  int32_t y, z;
  uint32_t shell;
  int32_t step; /* the change in the winding number: 1 on entering a shell that faces outwards */
} Crossing;

/* Receives one ray's crossings in order of x. It is called from several threads at once. */
typedef void RayVisitor(void *context, int64_t y, int64_t z, const Crossing *crossings, int64_t count);

/* Visits every ray once. The surface's shells must be numbered. */
Status rays_cast(const Surface *surface, const RayGrid *grid, RayVisitor *visit, void *context, Error *err);

/* The position to which a corner is rounded. */
static inline int64_t rays_snap(const RayGrid *grid, const float point[3], int axis) {
  return llrint((point[axis] - grid->origin.at[axis]) / grid->pitch.at[axis] * SUBCELLS);
}

/* The first cell whose centre is at or past a position. */
static inline int64_t first_cell_from(int64_t position) {
  const int64_t shifted = position + SUBCELLS / 2 - 1;
  return shifted / SUBCELLS - (shifted % SUBCELLS < 0);
}
