/* The Shape of a generated sample. */
#ifndef PERMEA_GENERATE_OUTLINE_H
#define PERMEA_GENERATE_OUTLINE_H

#include "geometry/generate/level_field.h"
#include "geometry/shape.h"

/* For the mask that level_field_threshold fills on `voxels`. */
Status outline_build(const LevelField *field, const Sampling *voxels, Shape *shape, Error *err);

#endif
