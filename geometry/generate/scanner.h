/* A model of a CT scanner: a Gaussian blur, the mean over each voxel, and noise. */
#pragma once

#include <math.h>

#include "geometry/mask.h"

enum { SCANNER_PORE = 80, SCANNER_SOLID = 176 };

/* A figure of NaN was not given, and counts as 0. */
typedef struct {
  double blur;  /* --scan-blur: its standard deviation, in the scan's voxels */
  double noise; /* --scan-noise: the same, as a share of the contrast */
  int coarsen;  /* --scan-coarsen: the voxels of the mask along one of the scan; 0 if not given */
} ScannerOptions;

static inline bool scanner_is_wanted(ScannerOptions options) {
  return !isnan(options.blur) || !isnan(options.noise) || options.coarsen > 0;
}

typedef struct Scanner Scanner;

/* The mask is borrowed, and stands alone. Along an axis that does not wrap, its mirror image lies beyond it.
 */
Status scanner_create(const Mask *pore, const bool wraps[3], ScannerOptions options, uint64_t seed,
                      Scanner **out, Error *err);
void scanner_destroy(Scanner *scanner);

const int64_t *scanner_size(const Scanner *scanner);

/* Fills slice z of a Scanner. It is quickest to ask for them in order. */
void scanner_fill_slice(const void *scanner, int64_t z, uint8_t *slice);
