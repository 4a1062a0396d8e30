/* The width of the pores at given places. */
#pragma once

#include "base/faces.h"
#include "geometry/mask.h"
#include "geometry/vector.h"

/* For each point, which is a pore's centre in this rank's slab: the shortest way from wall to wall through
 * the middle of its pore, in voxels. That is a slit's gap, a duct's side or a tube's diameter. No more than
 * `reach` is looked at. Positions are in the whole volume. Collective. */
Status throats_measure(const Mask *pore, Faces faces, const Vector *points, int count, int reach,
                       double *widths, Error *err);
