/* The three middle planes of a scan, for pictures. */
#pragma once

#include "geometry/scan/pass.h"
#include "geometry/scan/scan.h"

static const int COLUMN_AXIS[3] = {1, 0, 0}, ROW_AXIS[3] = {2, 2, 1};

/* The caller frees each slice's values, even on failure. */
Status slices_gather(const Pass *pass, Box sample, Slice slices[3], Error *err);
