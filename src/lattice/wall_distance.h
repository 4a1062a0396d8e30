/* Where a link of a lattice meets a Shape. */
#pragma once

#include "geometry/levels.h"
#include "src/lattice/lattice.h"

/* The share of the link along which direction i arrives at v that lies before the solid. It is 1/2 where the
 * shape is not met, as on a sealed face. v is counted within this rank's slab. */
float wall_distance(const Lattice *lattice, const Shape *shape, Voxel v, int i);

/* The quick way, for a shape of which levels_on_grid holds: 1 / distance for each link of the 64 voxels from
 * `start` on, which is 1 where `cut` has no bit, and never more than `most`. */
void wall_nearness(const Lattice *lattice, const Shape *shape, Voxel start, const uint64_t cut[Q], float most,
                   float nearness[Q][64]);
