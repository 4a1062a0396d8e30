/* Where a link of a lattice meets a Shape. */
#pragma once

#include "geometry/shape.h"
#include "src/lattice/lattice.h"

/* The share of the link along which direction i arrives at v that lies before the solid. It is 1/2 where the
 * shape is not met, as on a sealed face. v is counted within this rank's slab. */
float wall_distance(const Lattice *lattice, const Shape *shape, Voxel v, int i);
