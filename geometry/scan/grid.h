/* Settles the mask's grid from the options and the file's metadata, before any slice is read. */
#pragma once

#include "geometry/scan/scan.h"

/* Sets scan->cut from scan->file, and `binned` to its size in bins. */
Status grid_crop(const ScanOptions *options, Scan *scan, int64_t binned[3], Messages *messages, Error *err);

/* Sets scan->size, edges_m, voxel_origin and the medium's voxel_m. Fails if the voxel size is unknown or not
 * cubic, and then leaves voxel_m at 0 and the size as `binned`. */
Status grid_scale(const ScanOptions *options, Scan *scan, const int64_t binned[3], Messages *messages,
                  Error *err);

/* Sets `binned`, and the scan's size and corner, from the box of its cut. */
void grid_narrow(Scan *scan, int bin, int64_t binned[3]);
