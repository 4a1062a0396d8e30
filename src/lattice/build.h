/* From a Medium and its faces to a Lattice. */
#pragma once

#include "geometry/medium.h"
#include "src/lattice/lattice.h"

/* Every pore voxel becomes a node, so the mask is one that walls_find_fluid gave. It is borrowed until
 * lattice_destroy, and its communicator is the back end's. Collective. */
Status lattice_create(Backend *backend, Medium medium, Faces faces, Storage storage, Lattice **out,
                      Error *err);
void lattice_destroy(Lattice *lattice);
