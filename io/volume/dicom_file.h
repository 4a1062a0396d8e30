/* The header of one DICOM file, in either of the uncompressed little-endian transfer syntaxes. */
#pragma once

#include <string.h>

#include "io/volume/source.h"

enum { DICOM_MAGIC_BYTES = 132 };

typedef enum {
  DICOM_SAMPLES,
  DICOM_ROWS,
  DICOM_COLUMNS,
  DICOM_BITS_ALLOCATED,
  DICOM_BITS_STORED,
  DICOM_HIGH_BIT,
  DICOM_SIGNED,
  DICOM_PIXEL_SPACING,
  DICOM_ORIENTATION,
  DICOM_INTERCEPT,
  DICOM_SLOPE,
  DICOM_FRAMES, /* from here on, they may differ within a series */
  DICOM_SLICE_SPACING,
  DICOM_INSTANCE,
  DICOM_POSITION,
  DICOM_ATTRIBUTES
} DicomAttribute;

typedef struct {
  double numbers[DICOM_ATTRIBUTES][6]; /* NaN if absent; lengths are in mm */
  char series[65], photometric[17];
  double (*positions)[3]; /* in the order of the frames */
  int64_t position_count, position_capacity;
  int64_t offset, bytes; /* of the samples; 0 in a file that is no image, such as a DICOMDIR */
} DicomFile;

static inline bool dicom_has_magic(const char start[DICOM_MAGIC_BYTES]) {
  return !memcmp(start + DICOM_MAGIC_BYTES - 4, "DICM", 4);
}

/* The caller frees dicom->positions, after a failure too. */
Status dicom_file_read(const char *path, DicomFile *dicom, Error *err);

/* The name of an attribute that the slices of a volume must share, and in which these two differ; or NULL. */
const char *dicom_difference(const DicomFile *a, const DicomFile *b);
