/* Makes a Lattice. */
#ifndef PERMEA_LATTICE_BUILD_H
#define PERMEA_LATTICE_BUILD_H

#include "src/lattice/lattice.h"

/* Every set voxel of `fluid` becomes a node. The mask is borrowed until lattice_destroy. Its communicator is
 * the back end's. Collective. */
Status lattice_create(Backend *backend, const Mask *fluid, Faces faces, Lattice **out, Error *err);
void lattice_destroy(Lattice *lattice);

#endif
