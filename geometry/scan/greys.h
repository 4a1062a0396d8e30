/* Reads a scan's grey values on its binned grid. */
#pragma once

#include "geometry/byte_volume.h"
#include "geometry/scan/blur.h"
#include "geometry/scan/pass.h"

/* A scan's crop, and the size that it has in bins. */
typedef struct {
  const Volume *volume;
  const Shading *shading; /* as a Pass has it */
  Box crop;
  int64_t size[3];
  Comm *comm;
} GreySource;

/* Fills `greys` as geometry/scan/tiles.h has them, from the stored values of the two phases. What is not a
 * number is solid, and is counted. Collective. */
Status greys_read_scaled(const GreySource *source, double pore, double solid, ByteVolume *greys,
                         int64_t *nans, Error *err);

enum { WINDOW_LIMIT = 18, WINDOW_MARGIN = 5 };

/* Blocks of stored values, spread over the scan. Each has WINDOW_MARGIN along the axes with several voxels.
 */
typedef struct {
  int count;
  Block blocks[WINDOW_LIMIT];
} Windows;

/* They lie within `region`, which is in bins. Every rank reads the same. The caller calls windows_release,
 * after a failure too. */
Status greys_read_windows(const GreySource *source, Box region, Windows *windows, Error *err);
void windows_release(Windows *windows);
