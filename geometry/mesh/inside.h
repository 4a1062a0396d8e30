/* Which side of a closed surface is its inside. Afterwards a point is inside where its winding number differs
 * from the surface's base_winding. */
#pragma once

#include "base/error.h"
#include "geometry/mesh/surface.h"

/* Sets base_winding for a surface that was cut open at the box. *found is false if the surface only parts the
 * box in two, as a sheet does. */
Status inside_find_base(Surface *surface, bool *found, Error *err);

/* Turns bodies to face outwards and cavities inwards, for a surface whose base_winding is 0 and which is not
 * wrapped. Counts the shells that it turned, and sums the volume. */
Status inside_orient_shells(Surface *surface, int64_t *turned, double *volume, Error *err);
