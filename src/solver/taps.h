/* Pressures read off the axial profile of pore-averaged pressure, which has one value for each plane of a
 * rig. */
#ifndef PERMEA_SOLVER_TAPS_H
#define PERMEA_SOLVER_TAPS_H

#include "geometry/rig.h"

/* From the sample's first face to its last. */
double taps_drop(const Rig *rig, const double *profile);

/* For each voxel of the interior, away from the entrance and the exit. */
double taps_gradient(const Rig *rig, const double *profile);

#endif
