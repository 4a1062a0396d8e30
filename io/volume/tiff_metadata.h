/* What ImageJ, OME and tifffile say about a stack in the description of its first page. */
#ifndef PERMEA_IO_VOLUME_TIFF_METADATA_H
#define PERMEA_IO_VOLUME_TIFF_METADATA_H

#include "io/tiff_file.h"
#include "io/volume.h"

typedef enum { DIALECT_NONE, DIALECT_IMAGEJ, DIALECT_OME, DIALECT_TIFFFILE } Dialect;

typedef struct {
  Dialect dialect;
  int64_t pages;                    /* 0 if it does not say */
  int64_t channels, slices, frames; /* each at least 1; the samples of one pixel are one channel */
  bool samples_lead;       /* tifffile was given three axes, and filed the first as the samples of a pixel */
  double unsaid_spacing_m; /* the distance between slices that a stack implies by giving none; or 0 */
} TiffMetadata;

/* Reads the current directory, which has `samples` to a pixel, and sets the voxel fields and calibration of
 * `info`. */
Status tiff_metadata(TIFF *tiff, int samples, TiffMetadata *metadata, VolumeInfo *info, Error *err);

#endif
