/* Pressures read off the axial profile of pore-averaged pressure, which has one value for each plane of a
 * duct. */
#pragma once

#include "src/lattice/duct.h"

/* From the sample's first face to its last. */
double taps_drop(const Duct *duct, const double *profile);

/* For each voxel of the interior, away from the entrance and the exit. */
double taps_gradient(const Duct *duct, const double *profile);
