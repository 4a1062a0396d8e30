/* Links the nodes of a lattice that stores populations (kernels/table.h). */
#pragma once

#include "src/lattice/lattice.h"

/* Builds its table, and lists the links through its open faces and across its cuts. */
Status table_link(Lattice *lattice, Error *err);
