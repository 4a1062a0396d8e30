/* The Shape of a generated sample. */
#pragma once

#include "geometry/generate/level_field.h"
#include "geometry/shape.h"

/* For the mask that level_field_threshold fills on `voxels`. */
Status outline_build(const LevelField *field, const Sampling *voxels, Shape *shape, Error *err);
