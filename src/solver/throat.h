/* The width of the throats that control a creeping flow. */
#pragma once

#include "src/solver/moments.h"

/* The median width in voxels of the pores, where each node counts by its value in the back end's array `weights`.
 * None counts as wider than `reach`. Collective. */
Status throat_measure(Layout layout, const void *weights, int reach, double *width, Error *err);
