/* The value of a field at a point. */
#pragma once

#include "geometry/mask.h"
#include "kernels/grid.h"

/* `values` has one entry a node, and `at` is in voxels from the low corner of the grid, which is the host's.
 * A plane is fitted to the nodes nearby, so a point on a wall gets the value at the wall. NaN inside solid.
 * Collective; `at` counts from the whole volume.
 */
double probe_value(const Grid *grid, Slab slab, const float *values, const double at[3]);
