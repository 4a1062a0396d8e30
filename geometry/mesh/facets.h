/* The Shape of a mesh. */
#pragma once

#include "geometry/mesh/rays.h"
#include "geometry/shape.h"

/* Takes the triangles of a repaired surface, which is left without any. The mask holds the grid's cells, and
 * the mesh's own box is `size` cells. The caller calls shape_release, after a failure too. */
Status facets_take(Surface *surface, const RayGrid *grid, const int64_t size[3], bool is_solid, Shape *shape,
                   Error *err);
