/* The round cross-section of a core plug, on a grid. */
#pragma once

#include "geometry/region/cut.h"

/* A core on a grid whose voxels need not be square. Voxel i spans i to i + 1. */
typedef struct {
  double x, y, radius_x, radius_y;
} Ellipse;

/* The voxels of row y, which is `width` long, whose centres are inside; all of them if `ellipse` is NULL. */
Range ellipse_span(const Ellipse *ellipse, int64_t y, int64_t width);

/* The largest box within it, on a grid of `size`. It may be empty. */
Box ellipse_box(Ellipse ellipse, const int64_t size[3]);

/* The cut's core on a grid of `size` voxels that spans its box, and the way back. */
Ellipse core_on_grid(const Cut *cut, const int64_t size[3]);
Core core_from_grid(const Cut *cut, Core circle, const int64_t size[3]);

/* The voxels of one slice of that grid that lie within it. Refuses a core that holds none. */
Status core_count(const Cut *cut, const int64_t size[3], int64_t *count, Error *err);

/* Makes solid what lies outside. */
void core_apply(Mask *pore, Ellipse ellipse);
