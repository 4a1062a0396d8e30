/* The cells of a grid whose centres lie inside a surface. */
#pragma once

#include "geometry/mask.h"
#include "geometry/mesh/rays.h"

/* Sets those voxels of a mask of the grid's cells, and counts the ones inside more than one body. Only the
 * cells in `bounds`, which is the surface's own box, can be inside. */
Status fill_inside(const Surface *surface, const RayGrid *grid, Box bounds, Mask *inside, int64_t *overlapped,
                   Error *err);
