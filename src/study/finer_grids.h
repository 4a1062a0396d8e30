/* Further solves of the same walls on finer grids: for Richardson's extrapolation, and for a true surface
 * whose throats the user's voxels do not resolve. */
#pragma once

#include "src/study/permeability.h"

/* A solved sample, and what it takes to load and solve it again. */
typedef struct {
  Backend *backend;
  const char *input;
  const SampleOptions *options;
  const Sample *sample;
  const PermeabilityRequest *request;
  const Monitor *monitor;
  Messages *messages;
} Refinement;

typedef struct {
  StopReason stop; /* of the second solve */
  int64_t steps;
  int order;
  double refined_m2; /* with voxels half as large */
  double limit_m2;   /* NaN if that solve gave no answer, or if the two are too far apart */
  double seconds;
} Extrapolation;

/* `first` is converged. The second solve starts from its field, if it has one. Both functions may improve its
 * estimate. */
Status finer_extrapolate(const Refinement *refinement, Permeability *first, Extrapolation *result,
                         Error *err);

/* Does nothing unless `first` has an interval and lies on a true surface that its voxels miss. *factor is how
 * much finer the last solve was, or 1. Refuses what cannot be resolved. */
Status finer_resolve(const Refinement *refinement, Permeability *first, int *factor, Error *err);
