/* Numbers the set voxels of a mask, for the host. */
#pragma once

#include "geometry/mask.h"
#include "kernels/grid.h"

/* The grid borrows the mask. Its numbers hold only if *nodes is below 2^32. */
Status numbering_build(const Mask *fluid, Faces faces, Grid *grid, int64_t *nodes, Error *err);
void numbering_release(Grid *grid);
