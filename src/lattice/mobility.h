/* How easily fluid moves at each node, which gives the pore network its conductances. */
#pragma once

#include "src/lattice/lattice.h"

/* One value a node and ghost, in `scratch`. `reach`, in voxels squared, caps it (see kernels/mobility.h).
 * Collective. */
const float *mobility_solve(const Lattice *lattice, double reach, Pool *scratch);
