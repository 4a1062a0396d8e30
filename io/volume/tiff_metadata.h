/* What ImageJ, OME and tifffile say about a stack in the description of its first page. */
#ifndef PERMEA_IO_VOLUME_TIFF_METADATA_H
#define PERMEA_IO_VOLUME_TIFF_METADATA_H

#include "io/volume/tiff_dialects.h"

/* Reads the current directory, which has `samples` to a pixel, and sets the voxel fields and calibration of
 * `info`. */
Status tiff_metadata(TIFF *tiff, int samples, TiffMetadata *metadata, VolumeInfo *info, Error *err);

#endif
