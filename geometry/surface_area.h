/* The area of the interface between pore and solid. */
#pragma once

#include "geometry/mask.h"

/* The area of the smooth surface that the voxels sample, in voxel faces; the faces of the box do not count.
 * It is within about 1 % for round bodies and isotropic media, and within 8 % for a single plane. */
Status surface_area(const Mask *mask, double *area, Error *err);
