/* Finds the sample within a scan. */
#pragma once

#include "geometry/region/region.h"
#include "geometry/scan/survey.h"

/* In the voxels of the scan's frame. The survey is of that frame, and is not used if the options give labels.
 */
Status scan_find_region(const Volume *volume, const ScanOptions *options, const Scan *scan,
                        const Survey *survey, Region *region, Error *err);
