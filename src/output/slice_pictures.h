/* Pictures of a sample's three middle slices. */
#pragma once

#include "geometry/scan/scan.h"

/* Writes slice_x.png, slice_y.png and slice_z.png into a folder: the grey values of an inspected scan, with
 * any `pore` tinted blue and the core outlined in orange. With a zeroed Scan, the mask is drawn alone. */
Status slice_pictures_write(const Scan *scan, Mask *pore, const char *folder, Error *err);
