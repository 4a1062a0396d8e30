/* Three planes through the middle of a sample, which span its whole frame, for pictures. */
#pragma once

#include "geometry/region/cut.h"
#include "geometry/scan/pass.h"

static const int COLUMN_AXIS[3] = {1, 0, 0}, ROW_AXIS[3] = {2, 2, 1};

/* The stored values across one axis. It may have fewer rows than the frame, evenly spread. */
typedef struct {
  int64_t width, height;
  double *values;
} Plane;

/* In the frame's voxels. */
static inline int64_t plane_position(const Cut *cut, int axis) {
  return (cut->box.begin[axis] + cut->box.end[axis]) / 2 - cut->frame.begin[axis];
}

/* Both are collective, and the caller frees each plane's values, after a failure too. The pass or the mask
 * spans the frame. Of a pass, only the slices that it takes are read. A mask's solid is 1, and its pores 0.
 */
Status planes_gather(const Pass *pass, const Cut *cut, Plane planes[3], Error *err);
Status planes_of_mask(const Mask *pore, const Cut *cut, Plane planes[3], Error *err);
