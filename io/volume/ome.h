/* What the first page of an OME-TIFF says of the others. */
#pragma once

#include "io/tiff_file.h"
#include "io/volume/source.h"

int64_t ome_count_images(TIFF *tiff);

/* Sorts the pages of a stack or the files of a folder by their TiffData. `tiff` is at the first page, whose
 * metadata is OME's and has only one of channels, slices and time points. */
Status ome_sort(TIFF *tiff, Volume *volume, Messages *messages, Error *err);
