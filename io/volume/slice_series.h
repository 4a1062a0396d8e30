/* Finds the series of slices among a folder's images, and puts it in order. */
#pragma once

#include "io/volume/scanner_scale.h"

typedef enum { IMAGE_NONE, IMAGE_TIFF, IMAGE_BMP, IMAGE_PNG, IMAGE_JPEG, IMAGE_DICOM } ImageKind;

typedef struct {
  const char *name;
  ImageKind kind;
  int claim;                  /* the highest that a scanner's header has on it */
  char pattern[NAME_MAX + 1]; /* the name in lower case without its extension, with '/' for each number */
  int64_t number;
} Image;

typedef struct {
  Image *images;
  int length;
  Numbering numbering;
} SliceSeries;

/* Reorders the images, of which there is at least one, and points at the slices. Those of DICOM are left for
 * their headers to order. */
Status slice_series_find(Image *images, int count, const ScannerHeaders *headers, const char *folder,
                         SliceSeries *series, Messages *messages, Error *err);
