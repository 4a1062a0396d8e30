/* Gives a scan its walls between the voxels, from its grey values or from its mask. */
#pragma once

#include "geometry/scan/greys.h"
#include "geometry/scan/scan.h"

/* Sets scan->phases, from within the core if there is one. */
Status scan_measure_phases(const GreySource *source, const ScanOptions *options, Scan *scan, Error *err);

/* How far the threshold lies from the middle of the two phases towards the solid, as a share of their
 * contrast. */
double scan_threshold_share(const Scan *scan);

/* Sets the medium's mask and, if the options ask for it, its shape. If there is a mask already, which is on
 * the binned grid and has no core yet, the walls keep each voxel on its side. Collective. */
Status scan_place_walls(const GreySource *source, const ScanOptions *options, Scan *scan, Error *err);
