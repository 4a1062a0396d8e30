/* The closed surface of a field's solid, cut at the box. */
#pragma once

#include "geometry/generate/level_field.h"
#include "io/stl.h"

/* Makes the surface with voxels `voxel` long. It passes between the voxel centres, so it encloses exactly
 * those that level_field_threshold makes solid. *fills_box tells whether it reaches all six faces. */
Status contour_build(const LevelField *field, const Sampling *voxels, double voxel, TriangleSink sink,
                     bool *fills_box, Error *err);
