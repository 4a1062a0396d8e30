/* The pore space of a large generated sample, from a small one of the same material. */
#pragma once

#include "geometry/generate/generate.h"
#include "geometry/preview.h"

/* Of the voxels in `crop`. The options have passed generate_check. */
Status generate_estimate(const GenerateOptions *options, Box crop, Faces faces, PoreEstimate *out,
                         Error *err);
