/* Holds the tags of each TIFF page against those of the first. */
#pragma once

#include "io/volume/tiff_directory.h"

/* Refuses page z if it differs from the volume in size, type or look. */
Status tiff_check_format(const Volume *volume, const TiffFormat *format, int64_t z, Error *err);

/* Refuses page z, the current directory, if it states another voxel size or calibration than the volume. */
Status tiff_check_metadata(const Volume *volume, TIFF *tiff, const TiffFormat *format, int64_t z, Error *err);
