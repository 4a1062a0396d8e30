/* Closes the cracks that round-off leaves between triangles. */
#pragma once

#include "geometry/mesh/edges.h"

/* Merges the ends of lone sides that lie within the surface's tolerance of each other. If any *moved, the
 * surface needs tidying and `edges` is out of date. */
Status weld_cracks(Surface *surface, const Edges *edges, bool *moved, Error *err);
