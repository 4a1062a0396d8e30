/* From a scan on disk to a pore mask: crop, bin, segment, median, resample and core, in that order. Slices
 * are decoded in parallel straight into the mask, so the volume is never held at more than a bit a voxel. */
#pragma once

#include "geometry/scan/options.h"

/* On success the caller releases *scan with scan_release; on failure it holds nothing. */
Status scan_load(const char *path, const ScanOptions *options, Scan *scan, Messages *messages, Error *err);
void scan_release(Scan *scan);
