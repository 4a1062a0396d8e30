/* Takes the voxel size from the scanner's headers that lie beside a volume, if they are sure to describe it.
 */
#pragma once

#include "io/volume/scanner_header.h"

/* Zero-initialise before use, and free `items`. */
typedef struct {
  ScannerHeader *items;
  int64_t count, capacity;
} ScannerHeaders;

/* The numbers in the names of a folder's slices; all zero for a volume in one file. */
typedef struct {
  int64_t first, step;
} Numbering;

Status scanner_headers_add(ScannerHeaders *headers, const char *path, Error *err);

/* Where no size can be trusted, the volume is left with none, and with a remark that says why. */
Status scanner_scale(Volume *volume, const ScannerHeaders *headers, Numbering numbering, Messages *messages,
                     Error *err);
