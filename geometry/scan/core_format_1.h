/* A checkpoint of format 1 holds the checksum of its pores, but not the circle that --core auto gave. This
 * finds that circle again. */
#pragma once

#include "geometry/region/core.h"

/* The circle is in the mask's voxels. */
Status core_format_1_fit(const Mask *pore, bool *found, Core *circle, Error *err);
