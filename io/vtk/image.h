/* Writes VTK image files. */
#pragma once

#include <stdint.h>

#include "base/progress.h"
#include "io/vtk/image_data.h"

/* Writes a .vti file, whole or not at all, with point arrays at the voxel centres. For a single rank. */
Status vtk_write_image(const Image *image, ImageWindow window, const char *path, Progress progress,
                       Error *err);

/* Writes NAME.pvti over slabs of slices, which go first into a folder NAME beside it. NAME is made like an
 * array's. Each rank writes its share of `count` slabs: at least one, and at most one a slice. Collective. */
Status vtk_write_slabs(const Image *image, ImageWindow window, int count, const char *path, Progress progress,
                       Error *err);
