/* The surface on which a noise field has its level. */
#pragma once

#include "geometry/generate/level_field.h"
#include "geometry/shape.h"

/* It holds at most a byte for each voxel of this rank's share. The caller calls shape_release, after a
 * failure too. */
Status noise_shape_build(const LevelField *field, const Sampling *voxels, Shape *shape, Error *err);
