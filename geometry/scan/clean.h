/* From a block of grey values or of a mask to the levels of its surface. See docs/method/scans.md. */
#pragma once

#include "geometry/scan/blur.h"

/* What a scanner has done to an image, as Phases has it. */
typedef struct {
  double blur, grain;
} Imaging;

/* The margin that a block needs for each of the two. */
int clean_grey_margin(Imaging imaging);
enum { CLEAN_MASK_MARGIN = 6 };

/* The values come in as 0 in the solid and 1 in the pores. They go
 * out as levels of about -1/2 to 1/2. */
void clean_grey(Block *block, Imaging imaging);
void clean_mask(Block *block);

/* How steeply the level from clean_grey rises at a flat wall, for each voxel. */
double clean_slope(Imaging imaging);
