/* From a mask to smooth values whose contour is its surface. */
#pragma once

#include "geometry/mask.h"
#include "io/vtk/isosurface.h"

/* Gives a level to each cube of `bin` voxels a side, which is inside if most of them are set. One more layer
 * all round closes the surface on the faces of the box. The scale is left unset. Collective; all but the
 * leader get no levels. */
Status body_build(const Mask *solid, int bin, Body *levels, Error *err);
void body_release(Body *levels);

/* About how many the surface will have. */
int64_t body_triangles(const Body *levels);
