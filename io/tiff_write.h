/* Writes an 8-bit TIFF stack that Fiji opens at the right scale. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* Fills slice z, row after row with no padding. Slices are asked for in order, from the calling thread. */
typedef void SliceFiller(const void *context, int64_t z, uint8_t *slice);

/* The file is compressed with Deflate, is a BigTIFF if its samples could pass 4 GB, and appears whole or not
 * at all. A `voxel_m` of 0 writes no scale. */
Status tiff_write_stack(const char *path, const int64_t size[3], double voxel_m, SliceFiller *fill,
                        const void *context, Error *err);
