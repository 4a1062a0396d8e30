/* The permeability that ever smaller voxels would give, by Richardson's method from two grids. */
#pragma once

#include "src/study/permeability.h"

typedef struct {
  StopReason stop; /* of the second solve */
  int64_t steps;
  int order;
  double refined_m2; /* with voxels half as large */
  double limit_m2;   /* NaN if that solve gave no answer, or if the two are too far apart */
  double seconds;
} Extrapolation;

/* Checks that the second solve fits in memory, given the first. */
Status extrapolation_check(Backend *backend, const Sample *sample, const Permeability *first, Error *err);

/* `first` is the converged answer to `request`, on a sample of which `fine` has voxels half as large. The
 * solve starts from its field, if it has one. */
Status extrapolation_measure(Backend *backend, const Sample *fine, PermeabilityRequest request,
                             const Permeability *first, const Monitor *monitor, Extrapolation *result,
                             Messages *messages, Error *err);

/* The sample with each voxel split in two along each axis. The caller calls sample_release, after a failure
 * too. */
Status extrapolation_split(const Sample *sample, Sample *fine, Error *err);
