/* What a permeability run adds to k: the grid error, extrapolation, diffusion and the tensor. Each has its
 * rows and JSON here, and does nothing unless it applies. */
#pragma once

#include "src/job/prepare.h"

/* For an axis that has just been described. --extrapolate starts from the field in `result`. Returns
 * STATUS_UNCONVERGED, with everything described, if diffusion or the second solve gave no answer. */
Status accuracy_axis(Job *job, const Setup *setup, const PermeabilityRequest *request,
                     const Permeability *result, Error *err);

/* From the results along x, y and, if `count` is 3, z, if all are answers. Also writes tensor.csv. */
Status accuracy_tensor(Job *job, const Sample *sample, const Permeability *results, int count, Error *err);
