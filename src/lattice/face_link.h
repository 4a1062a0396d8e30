/* The links that leave a slab. */
#pragma once

#include "src/lattice/lattice.h"

/* The swap that serves direction i as it arrives at v from beyond an open face or a cut. */
Swap lattice_face_link(const Lattice *lattice, Voxel v, int i);
