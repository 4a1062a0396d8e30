/* Measures the shading of a scan from the grey value of its main mineral. */
#pragma once

#include "geometry/scan/survey.h"

/* The survey is of the sample alone, and is spoiled. With `removes`, *shading gets what was found, or with
 * FLATTEN_ON both kinds whatever their size; the caller frees its drift. Collective. */
Status shading_fit(const Volume *volume, Survey *survey, FlattenMode mode, Comm *comm, ShadingFound *found,
                   Shading *shading, Error *err);
