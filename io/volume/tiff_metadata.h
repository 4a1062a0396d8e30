/* What ImageJ, OME and tifffile say about a stack in the description of its first page. */
#pragma once

#include "io/volume/tiff_dialects.h"

/* Reads the current directory, which has `samples` to a pixel, and sets the voxel fields and calibration of
 * `info`. */
Status tiff_metadata(TIFF *tiff, int samples, TiffMetadata *metadata, VolumeInfo *info, Error *err);
