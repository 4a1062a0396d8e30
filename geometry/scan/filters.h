/* Changes to a scan's mask. Each is collective, and leaves the mask alone on failure. */
#pragma once

#include "geometry/mask.h"

/* Gives each voxel the phase of most of its 3x3x3 neighbourhood. A median commutes with a threshold, so this
 * equals a median filter on the grey values. */
Status filter_median(Mask **mask, Error *err);

/* Stretches the mask to `size`; each new voxel takes the old one that holds its centre. */
Status filter_resample(Mask **mask, const int64_t size[3], Error *err);

/* Of `from` voxels that span the same length as `to` voxels, the one that holds the centre of voxel `index`.
 */
static inline int64_t resample_index(int64_t index, int64_t to, int64_t from) {
  return (2 * index + 1) * from / (2 * to);
}
