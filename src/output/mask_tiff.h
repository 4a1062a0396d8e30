/* A mask as a TIFF stack. */
#ifndef PERMEA_OUTPUT_MASK_TIFF_H
#define PERMEA_OUTPUT_MASK_TIFF_H

#include "geometry/mask.h"

/* Writes 8-bit slices with pore as 0 and solid as 255. A `voxel_m` of 0 writes no scale. */
Status mask_write_tiff(const Mask *mask, double voxel_m, const char *path, Error *err);

#endif
