/* The edges of a periodic Voronoi tessellation. */
#pragma once

#include "geometry/generate/level_field.h"
#include "geometry/generate/points.h"

/* Makes `field` the distance to the edges of the cells of `seeds`, which are sorted and about 1 apart. */
Status voronoi_field(const Points *seeds, LevelField *field, Error *err);
