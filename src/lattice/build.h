/* From a Medium and its faces to a Lattice. */
#ifndef PERMEA_LATTICE_BUILD_H
#define PERMEA_LATTICE_BUILD_H

#include "geometry/medium.h"
#include "src/lattice/lattice.h"

/* Every pore voxel becomes a node, so the mask is one that walls_find_fluid gave. It is borrowed until
 * lattice_destroy, and its communicator is the back end's. Collective. */
Status lattice_create(Backend *backend, Medium medium, Faces faces, Lattice **out, Error *err);
void lattice_destroy(Lattice *lattice);

#endif
