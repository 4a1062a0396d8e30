/* What ImageJ, OME and tifffile say about a stack in the description of its first page. */
#ifndef PERMEA_IO_VOLUME_TIFF_METADATA_H
#define PERMEA_IO_VOLUME_TIFF_METADATA_H

#include "io/tiff_file.h"
#include "io/volume.h"

typedef enum { DIALECT_NONE, DIALECT_IMAGEJ, DIALECT_OME, DIALECT_TIFFFILE } Dialect;

typedef struct {
  Dialect dialect;
  int64_t pages;                            /* 0 if it does not say */
  int64_t channels, slices, frames, series; /* each at least 1; the samples of one pixel are one channel */
} TiffMetadata;

/* Reads the current directory, which has `samples` to a pixel, and sets the voxel fields of `info`. */
Status tiff_metadata(TIFF *tiff, int samples, TiffMetadata *metadata, VolumeInfo *info, Error *err);

#endif
