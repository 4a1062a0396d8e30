/* The cross-section that each link stands for in diffusion, where the walls lie between the voxels. */
#pragma once

#include "src/lattice/lattice.h"

/* A word for each node, as kernels/diffusion.h has it, in the pool's memory. *most is the largest sum of any
 * node's apertures. Collective. */
Status apertures_place(const Lattice *lattice, Pool *pool, const uint64_t **apertures, double *most,
                       Error *err);
