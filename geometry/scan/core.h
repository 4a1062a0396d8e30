/* The round cross-section of a core plug: masking it, fitting it, and noticing that it is there. */
#pragma once

#include "geometry/scan/scan.h"

/* A core on a grid whose voxels need not be square. Voxel i spans i to i + 1. */
typedef struct {
  double x, y, radius_x, radius_y;
} Ellipse;

/* The voxels of row y, which is `width` long, whose centres are inside; all of them if `ellipse` is NULL. */
Range ellipse_span(const Ellipse *ellipse, int64_t y, int64_t width);

/* The largest box within it, on a grid of `size`. It may be empty. */
Box ellipse_box(Ellipse ellipse, const int64_t size[3]);

/* A core of the scan's file on a grid of `size` voxels that spans its crop, and the way back. */
Ellipse core_on_grid(const Scan *scan, Core core, const int64_t size[3]);
Core core_from_grid(const Scan *scan, Core circle, const int64_t size[3]);

/* Makes solid what lies outside. */
void core_apply(Mask *pore, Ellipse ellipse);

/* Looks for a cylinder along z that differs from its surroundings, which may be pore or solid. The circle is
 * in the mask's voxels. That of a leaning or tapered plug lies within the plug at both ends. */
Status core_fit(const Mask *pore, bool *found, Core *circle, Error *err);

/* Looks for a porous cylinder along z that stands in open space, around which the flow would pass. */
Status core_find_bypass(const Mask *pore, bool *found, Core *circle, Error *err);
