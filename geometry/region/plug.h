/* Tells a porous body with something around it from a tube, a fracture, a cell or an obstacle. */
#pragma once

#include "geometry/region/inscribe.h"
#include "geometry/region/surroundings.h"

/* Open space is left out of any body with pores across two axes. Solid must lie on both sides of a body with
 * pores across all three, or else it is the wall of a fracture, of tubes, or a tight bed. */
bool plug_is_certain(const Sketch *sketch, const Inscribed *body, const Surroundings *around);

/* A thing with a few pores that stands free of the sides may be a small plug or an obstacle. */
bool plug_is_possible(const Sketch *sketch, const Inscribed *body, const Surroundings *around);
