/* Tells a label image, for which --pore is meant, from a grey scan or a mask that has been interpolated. */
#pragma once

#include "geometry/scan/pass.h"
#include "geometry/scan/scan.h"

/* Refuses the options' labels if they would leave out voxels that are mostly pore. It reads a bounded part of
 * the crop, the same on every rank. `subject` is what messages call the crop. */
Status labels_check(const Pass *pass, const ScanOptions *options, const char *subject, Messages *messages,
                    Error *err);
