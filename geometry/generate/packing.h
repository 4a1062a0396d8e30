/* Random packings of equal spheres in a periodic box. */
#pragma once

#include "geometry/generate/points.h"

/* Scatters the points, then pushes them apart until they are `diameter` (about 1) from each other. If they
 * jam first, *separated is false and they are left evenly spread. Either way they end sorted. */
Status packing_arrange(Points *points, double diameter, uint64_t seed, bool *separated, Error *err);
