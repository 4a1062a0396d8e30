/* The nodes and links of a duct's inlet and outlet. */
#pragma once

#include "src/lattice/duct.h"
#include "src/lattice/lattice.h"

typedef enum {
  INLET_UNIFORM,
  INLET_DEVELOPED, /* the laminar profile of the inlet's own shape */
  INLET_PARABOLIC, /* a parabola from wall to wall: radially, or along each walled axis */
  INLET_PRESSURE,
} Inlet;

/* The lattice must be that of the duct's fluid, with open or fed ends. The arrays come from `pool`. */
Status opening_build_inlet(const Duct *duct, const Lattice *lattice, Inlet inlet, Pool *pool,
                           Opening *opening, Error *err);
Status opening_build_outlet(const Lattice *lattice, Pool *pool, Opening *opening, Error *err);

/* Lists the nodes of a wall whose face is given. The lattice is sealed there. */
Status opening_build_wall(const Lattice *lattice, Pool *pool, MovingWall *wall, Error *err);
