/* What a lattice knows of the ranks beside it: their nearest slices, and the links that cross the cuts. */
#pragma once

#include "src/lattice/lattice.h"

/* Numbers the lattice's nodes and, beyond each cut, a slice of ghosts: sets `host`, `halo` and `wide`. */
Status halo_number(Lattice *lattice, const Mask *fluid, Error *err);

/* Lists the links that cross the cuts. The table must be laid out. */
Status halo_list_links(Lattice *lattice, Error *err);
