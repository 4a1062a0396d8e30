/* The parts of tiff_metadata: a reader for each kind of description, and the values that they share. */
#pragma once

#include "base/messages.h"
#include "io/tiff_file.h"
#include "io/volume/info.h"

typedef enum { DIALECT_NONE, DIALECT_IMAGEJ, DIALECT_OME, DIALECT_TIFFFILE } Dialect;

typedef struct {
  Dialect dialect;
  int64_t pages;                    /* 0 if it does not say */
  int64_t channels, slices, frames; /* each at least 1; the samples of one pixel are one channel */
  bool samples_lead;       /* tifffile was given three axes, and filed the first as the samples of a pixel */
  double unsaid_spacing_m; /* the distance between slices that a stack implies by giving none; or 0 */
} TiffMetadata;

void imagej_read(TIFF *tiff, const char *description, TiffMetadata *metadata, VolumeInfo *info);
Status ome_read(TIFF *tiff, const char *description, int samples, TiffMetadata *metadata, VolumeInfo *info,
                Error *err);

/* A count of at least 1; text that is missing or is no count gives `absent`. */
int64_t metadata_count(const char *text, int64_t absent);

/* NaN unless the text is one number, so that "5,3" is not taken for 5. */
double metadata_number(const char *text);

/* In metres, or 0 for a placeholder. Inches are what programs write when they have no scale. */
double metadata_length(double number, const char *unit);
