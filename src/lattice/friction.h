/* Puts the walls of a Shape into the friction of a lattice's nodes (kernels/friction.h). */
#pragma once

#include "geometry/shape.h"
#include "src/lattice/lattice.h"

/* It works on all threads, and holds a few rows of voxels at a time. */
Status friction_place(const Lattice *lattice, const Shape *shape, Error *err);
