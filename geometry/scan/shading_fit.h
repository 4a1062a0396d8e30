/* Measures the shading of a scan from the grey value of its main mineral. */
#pragma once

#include "geometry/scan/survey.h"

/* The survey is of the sample alone, and is spoiled. `has_phases` says that two show even with the shading.
 * Where it is to be removed, *shading describes it, and the caller frees its drift. FLATTEN_ON takes both
 * kinds, whatever their size. Collective. */
Status shading_fit(const Volume *volume, Survey *survey, FlattenMode mode, bool has_phases, Comm *comm,
                   ShadingFound *found, Shading *shading, Error *err);
