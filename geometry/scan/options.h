/* The defaults of a scan's options, and the values that they may take. */
#pragma once

#include "geometry/scan/scan.h"

ScanOptions scan_defaults(void);

/* A failure names the flag at fault. */
Status scan_check_options(const ScanOptions *options, Error *err);
